// Package script shows its sandbox only in the text of a shell command.
package script

import "os/exec"

func Run() error { return exec.Command("sh", "-c", "exec bwrap --unshare-net worker").Run() }
