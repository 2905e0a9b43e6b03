// Package container prepares a minimal root and runs a task in it.
package container

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

type Task struct {
	rootfs, volume string
	permitted      []netip.Prefix
}

func NewTask(rootfs, volume string) (*Task, error) {
	t := &Task{rootfs: rootfs, volume: volume}
	text, err := os.ReadFile(filepath.Join(t.volume, "meta", "egress.cidrs")) // want "policy-file"
	if err != nil {
		return nil, err
	}
	for _, word := range strings.Fields(string(text)) {
		p, err := netip.ParsePrefix(word)
		if err != nil {
			return nil, err
		}
		t.permitted = append(t.permitted, p)
	}
	return t, nil
}

// Outbound is called by the user-mode network stack for each new flow.
func (t *Task) Outbound(dst netip.AddrPort) (net.Conn, error) {
	for _, p := range t.permitted {
		if p.Contains(dst.Addr()) {
			return net.Dial("tcp", dst.String())
		}
	}
	return nil, fmt.Errorf("flow to %s denied", dst)
}

func (t *Task) Run(entrypoint string) error {
	target := filepath.Join(t.rootfs, "data")
	if err := unix.Mount(t.volume, target, "", unix.MS_BIND|unix.MS_REC, ""); err != nil {
		return fmt.Errorf("mount volume: %w", err)
	}
	defer unix.Unmount(target, unix.MNT_DETACH)
	cmd := exec.Command(entrypoint)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Chroot:     t.rootfs,
		Cloneflags: unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWPID,
	}
	return cmd.Run()
}
