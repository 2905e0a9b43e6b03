package launch

import "os/exec"

func Run() error { return exec.Command("bwrap", "--unshare-net", "tool").Run() }
