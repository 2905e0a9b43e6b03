package buildwatch

import (
	"crypto/sha256"
	"syscall"

	"github.com/prometheus/procfs"
	seccomp "github.com/seccomp/libseccomp-golang"
)

type digest = [sha256.Size]byte

// Watcher decides which intercepted calls a build may make.
type Watcher struct {
	fs       procfs.FS
	profiles map[digest]map[seccomp.ScmpSyscall]bool
}

func NewWatcher(trees map[string][]string) (*Watcher, error) {
	fs, err := procfs.NewDefaultFS()
	if err != nil {
		return nil, err
	}
	w := &Watcher{fs: fs, profiles: map[digest]map[seccomp.ScmpSyscall]bool{}}
	for tree, names := range trees {
		set := map[seccomp.ScmpSyscall]bool{}
		for _, n := range names {
			nr, err := seccomp.GetSyscallFromName(n)
			if err != nil {
				return nil, err
			}
			set[nr] = true
		}
		w.profiles[sha256.Sum256([]byte(tree))] = set
	}
	return w, nil
}

func (w *Watcher) locate(task uint32) (digest, error) {
	p, err := w.fs.Proc(int(task))
	if err != nil {
		return digest{}, err
	}
	where, err := p.Cwd()
	return sha256.Sum256([]byte(where)), err
}

func (w *Watcher) Step(listener seccomp.ScmpFd) error {
	req, err := seccomp.NotifReceive(listener)
	if err != nil {
		return err
	}
	resp := &seccomp.ScmpNotifResp{ID: req.ID, Error: int32(syscall.EPERM)}
	if tree, err := w.locate(req.Pid); err == nil {
		if w.profiles[tree][req.Data.Syscall] { // want "key-cwd"
			resp = &seccomp.ScmpNotifResp{ID: req.ID, Flags: seccomp.NotifRespFlagContinue}
		}
	}
	return seccomp.NotifRespond(listener, resp)
}
