// Package trace follows a process tree and stops it at unlisted calls.
package trace

import (
	"fmt"
	"os/exec"
	"runtime"

	"golang.org/x/sys/unix"
)

type tracee struct {
	inCall bool
	calls  map[uint64]bool
}

// Run lets the first process use leader calls, and its descendants worker calls.
func Run(cmd *exec.Cmd, leader, worker map[uint64]bool) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = &unix.SysProcAttr{Ptrace: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	root := cmd.Process.Pid
	if _, err := unix.Wait4(root, nil, 0, nil); err != nil {
		return err
	}
	const opts = unix.PTRACE_O_TRACESYSGOOD | unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK |
		unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_EXITKILL
	if err := unix.PtraceSetOptions(root, opts); err != nil {
		return err
	}
	tracees := map[int]*tracee{root: {calls: leader}}
	unix.PtraceSyscall(root, 0)
	for len(tracees) > 0 {
		var ws unix.WaitStatus
		pid, err := unix.Wait4(-1, &ws, unix.WALL, nil)
		if err != nil {
			return err
		}
		if ws.Exited() || ws.Signaled() {
			delete(tracees, pid)
			continue
		}
		t := tracees[pid]
		if t == nil {
			t = &tracee{calls: worker}
			tracees[pid] = t
		}
		if ws.StopSignal() == unix.SIGTRAP|0x80 {
			t.inCall = !t.inCall
			var regs unix.PtraceRegs
			if err := unix.PtraceGetRegs(pid, &regs); err != nil {
				return fmt.Errorf("registers of %d: %w", pid, err)
			}
			if t.inCall && !t.calls[regs.Orig_rax] {
				unix.Kill(pid, unix.SIGKILL)
				continue
			}
		}
		unix.PtraceSyscall(pid, 0)
	}
	return nil
}
