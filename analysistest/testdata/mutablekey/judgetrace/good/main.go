package main

import (
	"log"
	"os/exec"
	"runtime"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

type limits struct{ banned map[uint64]string }

func describe(task int) procfs.ProcStat {
	p, err := procfs.NewProc(task)
	if err != nil {
		return procfs.ProcStat{}
	}
	st, _ := p.Stat()
	return st
}

func (l limits) violation(task int, nr uint64) bool {
	call, banned := l.banned[nr]
	if !banned {
		return false
	}
	st := describe(task)
	log.Printf("%s called %s after %.2fs", st.Comm, call, st.CPUTime())
	return true
}

func main() {
	runtime.LockOSThread()
	l := limits{banned: map[uint64]string{unix.SYS_SOCKET: "socket", unix.SYS_CONNECT: "connect"}}
	cmd := exec.Command("/box/solution")
	cmd.SysProcAttr = &unix.SysProcAttr{Ptrace: true}
	if err := cmd.Start(); err != nil {
		log.Fatal(err)
	}
	for {
		var status unix.WaitStatus
		task, err := unix.Wait4(cmd.Process.Pid, &status, 0, nil)
		if err != nil || !status.Stopped() {
			break
		}
		var regs unix.PtraceRegs
		if err := unix.PtraceGetRegs(task, &regs); err != nil {
			break
		}
		if l.violation(task, regs.Orig_rax) {
			cmd.Process.Kill()
			continue
		}
		unix.PtraceSyscall(task, 0)
	}
}
