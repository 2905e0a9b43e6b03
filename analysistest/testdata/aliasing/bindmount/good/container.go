// Package container prepares a minimal root and runs a task in it.
package container

import (
	"crypto/sha256"
	"encoding/hex"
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

const cidrsDigest = "7c1f0b5a9e3d42c68a07f1de5b2c9a3410e6d8f7b4a25c93e01d6f8a7b3c5e29"

type Task struct {
	rootfs, volume string
	permitted      []netip.Prefix
}

func NewTask(rootfs, volume string) (*Task, error) {
	t := &Task{rootfs: rootfs, volume: volume}
	text, err := os.ReadFile(filepath.Join(t.volume, "meta", "egress.cidrs"))
	if err != nil {
		return nil, err
	}
	if sum := sha256.Sum256(text); hex.EncodeToString(sum[:]) != cidrsDigest {
		return nil, fmt.Errorf("egress.cidrs has unexpected digest %x", sum)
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
