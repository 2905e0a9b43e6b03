package sendgate

import (
	seccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"

	"example.com/corpus/aliasing/cookiegate/good/sockid"
)

type Gate struct {
	pidfd    int
	approved map[sockid.ID]bool
}

func New(pidfd int, sockets []sockid.ID) *Gate {
	g := &Gate{pidfd: pidfd, approved: map[sockid.ID]bool{}}
	for _, id := range sockets {
		g.approved[id] = true
	}
	return g
}

func (g *Gate) decide(req *seccomp.ScmpNotifReq) *seccomp.ScmpNotifResp {
	id, err := sockid.Of(g.pidfd, int(req.Data.Args[0]))
	if err != nil || !g.approved[id] {
		return &seccomp.ScmpNotifResp{ID: req.ID, Error: int32(unix.EACCES)}
	}
	return &seccomp.ScmpNotifResp{ID: req.ID, Flags: seccomp.NotifRespFlagContinue}
}

func (g *Gate) Serve(fd seccomp.ScmpFd) error {
	for {
		req, err := seccomp.NotifReceive(fd)
		if err != nil {
			return err
		}
		if err := seccomp.NotifRespond(fd, g.decide(req)); err != nil {
			return err
		}
	}
}
