// Package portjit compiles a pod's permitted ports into a cgroup connect hook.
package portjit

import (
	"encoding/json"
	"sync"
	"time"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/asm"
	"github.com/cilium/ebpf/link"
	bolt "go.etcd.io/bbolt"
)

type Spec struct {
	Pod   string
	Ports []uint16
}

type Hook struct {
	mu       sync.Mutex
	attached link.Link
	db       *bolt.DB
}

func compile(s Spec) (*ebpf.Program, error) {
	insns := asm.Instructions{asm.LoadMem(asm.R2, asm.R1, 24, asm.Word)}
	for _, p := range s.Ports {
		insns = append(insns, asm.JEq.Imm(asm.R2, int32(p<<8|p>>8), "pass"))
	}
	insns = append(insns,
		asm.Mov.Imm(asm.R0, 0), asm.Return(),
		asm.Mov.Imm(asm.R0, 1).WithSymbol("pass"), asm.Return())
	return ebpf.NewProgram(&ebpf.ProgramSpec{
		Name: "egress_ports", Type: ebpf.CGroupSockAddr, AttachType: ebpf.AttachCGroupInet4Connect,
		Instructions: insns, License: "MIT",
	})
}

func Attach(db *bolt.DB, cgroup string) (*Hook, error) {
	prog, err := compile(Spec{})
	if err != nil {
		return nil, err
	}
	l, err := link.AttachCgroup(link.CgroupOptions{Path: cgroup, Attach: ebpf.AttachCGroupInet4Connect, Program: prog})
	if err != nil {
		return nil, err
	}
	return &Hook{attached: l, db: db}, nil
}

func (h *Hook) Widen(s Spec) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	doc, err := json.Marshal(s)
	if err != nil {
		return err
	}
	tx, err := h.db.Begin(true)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := tx.Bucket([]byte("specs")).Put([]byte(s.Pod+"@"+time.Now().Format(time.RFC3339Nano)), doc); err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	prog, err := compile(s)
	if err != nil {
		return err
	}
	defer prog.Close()
	return h.attached.Update(prog)
}
