package notify

import (
	libseccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"

	"example.com/corpus/mutablekey/exitsweep/bad/roster"
)

func identify(req *libseccomp.ScmpNotifReq) (roster.TaskID, error) {
	if req.Pid == 0 {
		return 0, unix.ESRCH
	}
	return roster.TaskID(req.Pid), nil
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
