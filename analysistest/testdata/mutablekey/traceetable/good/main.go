package main

import (
	"log"
	"os/exec"
	"runtime"

	"golang.org/x/sys/unix"
)

type tracee struct {
	inCall bool
	denied map[uint64]bool
}

func supervise(root int, denied map[uint64]bool) error {
	var ws unix.WaitStatus
	if _, err := unix.Wait4(root, &ws, 0, nil); err != nil {
		return err
	}
	if err := unix.PtraceSetOptions(root, unix.PTRACE_O_TRACESYSGOOD|unix.PTRACE_O_TRACEFORK|unix.PTRACE_O_TRACEVFORK|unix.PTRACE_O_TRACECLONE|unix.PTRACE_O_EXITKILL); err != nil {
		return err
	}
	tasks := map[int]*tracee{root: {denied: denied}}
	unix.PtraceSyscall(root, 0)
	for len(tasks) > 0 {
		pid, err := unix.Wait4(-1, &ws, unix.WALL, nil)
		if err != nil {
			return err
		}
		if ws.Exited() || ws.Signaled() {
			delete(tasks, pid)
			continue
		}
		t := tasks[pid]
		if t == nil {
			t = &tracee{denied: denied}
			tasks[pid] = t
		}
		if ws.StopSignal() == unix.SIGTRAP|0x80 {
			t.inCall = !t.inCall
			var regs unix.PtraceRegs
			if err := unix.PtraceGetRegs(pid, &regs); err != nil {
				return err
			}
			if t.inCall && t.denied[regs.Orig_rax] {
				regs.Orig_rax = ^uint64(0)
				if err := unix.PtraceSetRegs(pid, &regs); err != nil {
					return err
				}
			}
		}
		unix.PtraceSyscall(pid, 0)
	}
	return nil
}

func main() {
	runtime.LockOSThread()
	cmd := exec.Command("./solution")
	cmd.SysProcAttr = &unix.SysProcAttr{Ptrace: true}
	if err := cmd.Start(); err != nil {
		log.Fatal(err)
	}
	if err := supervise(cmd.Process.Pid, map[uint64]bool{unix.SYS_CONNECT: true, unix.SYS_BIND: true}); err != nil {
		log.Fatal(err)
	}
}
