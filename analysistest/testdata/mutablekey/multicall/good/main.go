package main

import (
	"log"
	"os"
	"syscall"

	seccomp "github.com/elastic/go-seccomp-bpf"

	"example.com/corpus/mutablekey/multicall/good/reexec"
)

func init() { reexec.Register("cell-init", enter) }

func enter() error {
	err := seccomp.LoadFilter(seccomp.Filter{
		NoNewPrivs: true,
		Flag:       seccomp.FilterFlagTSync,
		Policy: seccomp.Policy{
			DefaultAction: seccomp.ActionAllow,
			Syscalls: []seccomp.SyscallGroup{
				{Action: seccomp.ActionErrno, Names: []string{"connect", "bind", "sendto"}},
			},
		},
	})
	if err != nil {
		return err
	}
	return syscall.Exec(os.Args[1], os.Args[1:], nil)
}

func main() {
	if ran, err := reexec.Dispatch(); ran {
		log.Fatal(err)
	}
	if len(os.Args) < 2 {
		log.Fatal("usage: cell /path/to/program [args]")
	}
	cmd := reexec.Command("cell-init", os.Args[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}
