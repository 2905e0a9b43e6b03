package runner

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"

	"example.com/corpus/aliasing/pipedcopy/good/wire"
)

type EgressRules struct{ Hosts []string }

type Runner struct{ Rules EgressRules }

func (r *Runner) Authorize(host string) error {
	if slices.Contains(r.Rules.Hosts, host) {
		return nil
	}
	return fmt.Errorf("egress to %s denied", host)
}

func (r *Runner) Step(binary string) error {
	feed, err := wire.Feed(r.Rules)
	if err != nil {
		return err
	}
	defer feed.Close()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_DGRAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	ours, theirs := os.NewFile(uintptr(fds[0]), "hints"), os.NewFile(uintptr(fds[1]), "hints")
	defer ours.Close()
	defer theirs.Close()
	if err := json.NewEncoder(ours).Encode(r.Rules.Hosts); err != nil {
		return err
	}
	step := exec.Command(binary)
	step.ExtraFiles = []*os.File{feed, theirs}
	step.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	return step.Run()
}
