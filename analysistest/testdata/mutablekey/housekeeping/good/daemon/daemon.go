package daemon

import (
	"log"
	"os"
	"strconv"
	"strings"
	"syscall"

	seccomp "github.com/seccomp/libseccomp-golang"

	"example.com/corpus/mutablekey/housekeeping/good/stats"
)

type Daemon struct {
	PIDFile string
	Allowed map[seccomp.ScmpSyscall]struct{}
	Stats   stats.Counters
}

// Stop asks the running instance to exit.
func (d *Daemon) Stop() error {
	b, err := os.ReadFile(d.PIDFile)
	if err != nil {
		return err
	}
	pid, err := strconv.Atoi(strings.TrimSpace(string(b)))
	if err != nil || pid <= 1 {
		return syscall.ESRCH
	}
	return syscall.Kill(pid, syscall.SIGTERM)
}

func (d *Daemon) Serve(fd seccomp.ScmpFd) error {
	if err := os.WriteFile(d.PIDFile, []byte(strconv.Itoa(os.Getpid())), 0o644); err != nil {
		return err
	}
	defer os.Remove(d.PIDFile)
	for {
		req, err := seccomp.NotifReceive(fd)
		if err != nil {
			return err
		}
		resp := &seccomp.ScmpNotifResp{ID: req.ID, Flags: seccomp.NotifRespFlagContinue}
		if _, ok := d.Allowed[req.Data.Syscall]; !ok {
			resp.Flags, resp.Error = 0, int32(syscall.EPERM)
			if d.Stats.Refused(req.Pid) == 1 {
				log.Printf("first refusal for %d", req.Pid)
			}
		}
		if err := seccomp.NotifRespond(fd, resp); err != nil {
			return err
		}
	}
}
