package audit

import (
	"bytes"
	"context"
	"log/slog"
	"os"
	"strconv"

	seccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"
)

type Filter struct {
	Fd       seccomp.ScmpFd
	Syscalls map[seccomp.ScmpSyscall]bool
	Families map[uint64]bool
	Log      *slog.Logger
}

func peek(pid uint32, at uint64) string {
	f, err := os.Open("/proc/" + strconv.Itoa(int(pid)) + "/mem")
	if err != nil {
		return "?"
	}
	defer f.Close()
	buf := make([]byte, 256)
	n, _ := f.ReadAt(buf, int64(at))
	s, _, _ := bytes.Cut(buf[:n], []byte{0})
	return string(s)
}

func (f *Filter) allow(d seccomp.ScmpNotifData) bool {
	if d.Syscall == unix.SYS_SOCKET {
		return f.Families[d.Args[0]]
	}
	return f.Syscalls[d.Syscall]
}

func (f *Filter) Run(ctx context.Context) error {
	for ctx.Err() == nil {
		req, err := seccomp.NotifReceive(f.Fd)
		if err != nil {
			return err
		}
		if req.Data.Syscall == unix.SYS_EXECVE {
			if name := peek(req.Pid, req.Data.Args[0]); name != "" {
				f.Log.Info("exec", "path", name)
			}
		}
		resp := seccomp.ScmpNotifResp{ID: req.ID}
		if f.allow(req.Data) {
			resp.Flags = seccomp.NotifRespFlagContinue
		} else {
			resp.Error = int32(unix.EPERM)
		}
		if err := seccomp.NotifRespond(f.Fd, &resp); err != nil {
			return err
		}
	}
	return ctx.Err()
}
