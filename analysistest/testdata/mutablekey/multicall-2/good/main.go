package main

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	seccomp "github.com/seccomp/libseccomp-golang"
)

var applets = map[string]func() error{
	"cell-init": initStage,
}

var refused = []string{"connect", "bind", "ptrace", "mount"}

func initStage() error {
	f, err := seccomp.NewFilter(seccomp.ActAllow)
	if err != nil {
		return err
	}
	for _, name := range refused {
		nr, err := seccomp.GetSyscallFromName(name)
		if err != nil {
			return err
		}
		if err := f.AddRule(nr, seccomp.ActErrno.SetReturnCode(int16(syscall.EPERM))); err != nil {
			return err
		}
	}
	if err := f.Load(); err != nil {
		return err
	}
	return syscall.Exec(os.Args[1], os.Args[1:], nil)
}

func outerStage() error {
	cmd := &exec.Cmd{
		Path:        "/proc/self/exe",
		Args:        append([]string{"cell-init"}, os.Args[1:]...),
		Stdout:      os.Stdout,
		Stderr:      os.Stderr,
		SysProcAttr: &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID | syscall.CLONE_NEWNS},
	}
	return cmd.Run()
}

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: cell /path/to/program")
	}
	stage, ok := applets[filepath.Base(os.Args[0])]
	if !ok {
		stage = outerStage
	}
	if err := stage(); err != nil {
		log.Fatal(err)
	}
}
