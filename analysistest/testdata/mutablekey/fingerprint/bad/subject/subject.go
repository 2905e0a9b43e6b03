// Package subject describes the process at the far end of a socket.
package subject

import (
	"context"
	"crypto/sha256"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

type Info struct {
	User uint32
	Dir  string
}

func Of(ctx context.Context, sock int) (Info, error) {
	cred, err := unix.GetsockoptUcred(sock, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return Info{}, err
	}
	p, err := process.NewProcessWithContext(ctx, cred.Pid)
	if err != nil {
		return Info{}, err
	}
	dir, err := p.CwdWithContext(ctx)
	return Info{User: cred.Uid, Dir: dir}, err
}

func (i Info) Digest(host string) [32]byte {
	return sha256.Sum256([]byte(i.Dir + "\x00" + host))
}
