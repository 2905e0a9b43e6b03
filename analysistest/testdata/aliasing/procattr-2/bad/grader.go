package grader

import (
	"bufio"
	"fmt"
	"io"
	"net/netip"
	"os"
	"syscall"
)

type Jail struct {
	allowFile *os.File
}

func Open(name string) (*Jail, error) {
	f, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	return &Jail{allowFile: f}, nil
}

func (j *Jail) CheckDestination(ip netip.Addr) error {
	sc := bufio.NewScanner(io.NewSectionReader(j.allowFile, 0, 1<<20))
	for sc.Scan() {
		p, err := netip.ParsePrefix(sc.Text())
		if err == nil && p.Contains(ip) {
			return nil
		}
	}
	return fmt.Errorf("%s: denied", ip)
}

func (j *Jail) Grade(submission string, transcript *os.File) (int, error) {
	attr := &os.ProcAttr{
		Env:   []string{"NETS_FD=3"},
		Files: []*os.File{nil, transcript, transcript, j.allowFile}, // want "policy-inherited"
		Sys:   &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWPID},
	}
	proc, err := os.StartProcess(submission, []string{"solution"}, attr)
	if err != nil {
		return 0, err
	}
	st, err := proc.Wait()
	if err != nil {
		return 0, err
	}
	return st.ExitCode(), nil
}
