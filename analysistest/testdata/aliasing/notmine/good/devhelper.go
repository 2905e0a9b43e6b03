// Package devhelper creates harmless device nodes for unprivileged sandboxes.
package devhelper

import (
	"log"

	sc "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"

	"example.com/corpus/aliasing/notmine/good/target"
)

type Node struct {
	Name string
	Dev  int
}

type Helper struct {
	DevDir       int
	AllowedNodes map[string]Node
}

func (h *Helper) emulate(req *sc.ScmpNotifReq) bool {
	path, err := target.CString(req.Pid, req.Data.Args[0])
	if err != nil {
		return false
	}
	node, ok := h.AllowedNodes[path]
	if !ok {
		return false
	}
	return unix.Mknodat(h.DevDir, node.Name, unix.S_IFCHR|0o666, node.Dev) == nil
}

func (h *Helper) Handle(fd sc.ScmpFd) {
	for {
		req, err := sc.NotifReceive(fd)
		if err != nil {
			log.Printf("devhelper: %v", err)
			return
		}
		reply := &sc.ScmpNotifResp{ID: req.ID}
		if !h.emulate(req) {
			reply.Flags = sc.NotifRespFlagContinue
		}
		if err := sc.NotifRespond(fd, reply); err != nil {
			log.Printf("devhelper: %v", err)
		}
	}
}
