// Package monitor supervises the helper programs of a document converter.
package monitor

import (
	"log/slog"
	"os"
	"strconv"
	"strings"

	seccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"
)

type callSet map[seccomp.ScmpSyscall]bool

// Monitor serves the listener of one helper.
type Monitor struct {
	Listener seccomp.ScmpFd
	Helper   string
	Profiles map[string]callSet
}

func label(tid uint32) string {
	b, err := os.ReadFile("/proc/" + strconv.FormatUint(uint64(tid), 10) + "/comm")
	if err != nil {
		return "?"
	}
	return strings.TrimSpace(string(b))
}

func (m *Monitor) Run() error {
	for {
		req, err := seccomp.NotifReceive(m.Listener)
		if err != nil {
			return err
		}
		who := label(req.Pid)
		calls := m.Profiles[m.Helper]
		resp := seccomp.ScmpNotifResp{ID: req.ID}
		if calls[req.Data.Syscall] {
			resp.Flags = seccomp.NotifRespFlagContinue
		} else {
			slog.Info("call refused", "helper", m.Helper, "thread", who, "nr", req.Data.Syscall)
			resp.Error = int32(unix.ENOSYS)
		}
		if err := seccomp.NotifRespond(m.Listener, &resp); err != nil {
			return err
		}
	}
}
