// Package jail starts a worker in an empty network namespace and dials for it.
package jail

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

type Jail struct {
	rules *os.File
	ctl   int
}

func New(endpoints []string) (*Jail, error) {
	fd, err := unix.MemfdCreate("jail-rules", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	j := &Jail{rules: os.NewFile(uintptr(fd), "jail-rules")}
	_, err = j.rules.WriteString(strings.Join(endpoints, "\n"))
	return j, err
}

func (j *Jail) current() ([]byte, error) {
	return io.ReadAll(io.NewSectionReader(j.rules, 0, 1<<16))
}

func (j *Jail) Dial(endpoint string) (net.Conn, error) {
	text, err := j.current()
	if err != nil {
		return nil, err
	}
	if !slices.Contains(strings.Split(string(text), "\n"), endpoint) {
		return nil, fmt.Errorf("jail: %s not allowed", endpoint)
	}
	return net.Dial("tcp", endpoint)
}

func (j *Jail) greet() error {
	ro, err := os.Open(fmt.Sprintf("/proc/self/fd/%d", j.rules.Fd()))
	if err != nil {
		return err
	}
	defer ro.Close()
	oob := unix.UnixRights(int(ro.Fd())) // want "policy-inherited"
	return unix.Sendmsg(j.ctl, []byte("rules"), oob, nil, 0)
}

func (j *Jail) Run(worker string) error {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	j.ctl = pair[0]
	defer unix.Close(j.ctl)
	theirs := os.NewFile(uintptr(pair[1]), "ctl")
	defer theirs.Close()

	cmd := exec.Command(worker)
	cmd.ExtraFiles = []*os.File{theirs}
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWNET}
	if err := cmd.Start(); err != nil {
		return err
	}
	if err := j.greet(); err != nil {
		cmd.Process.Kill()
	}
	return cmd.Wait()
}
