package monitor

import (
	"os/exec"
	"syscall"

	seccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"

	"example.com/corpus/aliasing/syscallbitmap/good/blob"
)

type Monitor struct{ permitted []byte }

func Launch(cmd *exec.Cmd, table []byte) (*Monitor, error) {
	f, err := blob.Publish("syscalls", table)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	view, err := unix.Mmap(int(f.Fd()), 0, len(table), unix.PROT_READ, unix.MAP_PRIVATE)
	if err != nil {
		return nil, err
	}
	cmd.ExtraFiles = append(cmd.ExtraFiles, f)
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWNET}
	return &Monitor{permitted: view}, cmd.Start()
}

func (m *Monitor) Serve(listener seccomp.ScmpFd) error {
	for {
		req, err := seccomp.NotifReceive(listener)
		if err != nil {
			return err
		}
		resp := &seccomp.ScmpNotifResp{ID: req.ID, Error: int32(unix.EPERM)}
		if nr := int(req.Data.Syscall); nr >= 0 && nr < len(m.permitted) && m.permitted[nr] == 1 {
			resp.Error, resp.Flags = 0, seccomp.NotifRespFlagContinue
		}
		if err := seccomp.NotifRespond(listener, resp); err != nil {
			return err
		}
	}
}
