package nat

import "os/exec"

func Masquerade() error {
	return exec.Command("iptables", "-t", "nat", "-A", "POSTROUTING", "-j", "MASQUERADE").Run()
}
