package notify

import (
	libseccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"

	"example.com/corpus/mutablekey/exitsweep/good/roster"
)

func identify(req *libseccomp.ScmpNotifReq) (roster.TaskID, error) {
	h, err := unix.PidfdOpen(int(req.Pid), 0)
	if err != nil {
		return 0, err
	}
	defer unix.Close(h)
	var st unix.Stat_t
	if err := unix.Fstat(h, &st); err != nil {
		return 0, err
	}
	return roster.TaskID(st.Ino), nil
}

// Pump answers notifications from the shared filter.
func Pump(l libseccomp.ScmpFd, r *roster.Roster) error {
	for {
		req, err := libseccomp.NotifReceive(l)
		if err != nil {
			return err
		}
		id, err := identify(req)
		if libseccomp.NotifIDValid(l, req.ID) != nil {
			continue
		}
		call, _ := req.Data.Syscall.GetName()
		reply := libseccomp.ScmpNotifResp{ID: req.ID, Error: int32(unix.EPERM)}
		if err == nil && r.Permits(id, call) {
			reply.Error, reply.Flags = 0, libseccomp.NotifRespFlagContinue
		}
		if err := libseccomp.NotifRespond(l, &reply); err != nil {
			return err
		}
	}
}
