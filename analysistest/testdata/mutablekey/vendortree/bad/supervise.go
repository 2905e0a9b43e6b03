// Package hermetic keeps build actions away from the network.
package hermetic

import (
	"path/filepath"
	"syscall"

	"github.com/prometheus/procfs"
	sc "github.com/seccomp/libseccomp-golang"
)

type Options struct {
	Blocked   map[sc.ScmpSyscall]syscall.Errno
	VendorDir string
}

func location(fs procfs.FS, n *sc.ScmpNotifReq) string {
	p, err := fs.Proc(int(n.Pid))
	if err != nil {
		return ""
	}
	dir, _ := p.Cwd()
	return dir
}

func (o *Options) errnoFor(fs procfs.FS, n *sc.ScmpNotifReq) syscall.Errno {
	errno, blocked := o.Blocked[n.Data.Syscall]
	if !blocked {
		return 0
	}
	if ok, _ := filepath.Match(o.VendorDir+"/*", location(fs, n)); ok { // want "key-cwd"
		return 0
	}
	return errno
}

// Supervise runs until the last action has exited.
func Supervise(l sc.ScmpFd, o Options) error {
	fs, err := procfs.NewDefaultFS()
	if err != nil {
		return err
	}
	for {
		n, err := sc.NotifReceive(l)
		if err != nil {
			return err
		}
		out := &sc.ScmpNotifResp{ID: n.ID, Flags: sc.NotifRespFlagContinue}
		if e := o.errnoFor(fs, n); e != 0 {
			out = &sc.ScmpNotifResp{ID: n.ID, Error: int32(e)}
		}
		if err := sc.NotifRespond(l, out); err != nil {
			return err
		}
	}
}
