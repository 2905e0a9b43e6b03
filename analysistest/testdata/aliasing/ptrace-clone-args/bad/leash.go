//go:build amd64

// Package leash traces a command and keeps it from leaving its sandbox.
package leash

import (
	"encoding/binary"
	"errors"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// Profile lists what a traced command may not do.
type Profile struct {
	DeniedCalls      map[uint64]bool
	DeniedCloneFlags uint64
}

func (p *Profile) judge(tid int, regs *unix.PtraceRegs) unix.Errno {
	switch regs.Orig_rax {
	case unix.SYS_CLONE, unix.SYS_UNSHARE:
		if regs.Rdi&p.DeniedCloneFlags != 0 {
			return unix.EPERM
		}
	case unix.SYS_CLONE3:
		var flags [8]byte
		if _, err := unix.PtracePeekData(tid, uintptr(regs.Rdi), flags[:]); err != nil {
			return unix.EFAULT
		}
		if binary.NativeEndian.Uint64(flags[:])&p.DeniedCloneFlags != 0 {
			return unix.EPERM
		}
	}
	if p.DeniedCalls[regs.Orig_rax] {
		return unix.EPERM
	}
	return 0
}

func (p *Profile) onSyscall(tid int) error {
	var regs unix.PtraceRegs
	if err := unix.PtraceGetRegs(tid, &regs); err != nil {
		return err
	}
	if entering := int64(regs.Rax) == -int64(unix.ENOSYS); entering {
		if errno := p.judge(tid, &regs); errno != 0 {
			regs.Orig_rax, regs.Rax = ^uint64(0), -uint64(errno)
			if err := unix.PtraceSetRegs(tid, &regs); err != nil {
				return err
			}
		}
	}
	return unix.PtraceSyscall(tid, 0) // want "double-fetch"
}

const options = unix.PTRACE_O_TRACESYSGOOD | unix.PTRACE_O_EXITKILL |
	unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK

// Run traces cmd until it and all its descendants have exited.
func Run(cmd *exec.Cmd, p *Profile) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	for {
		var status unix.WaitStatus
		tid, err := unix.Wait4(-1, &status, unix.WALL, nil)
		switch sig := status.StopSignal(); {
		case errors.Is(err, unix.ECHILD):
			return nil
		case err != nil || !status.Stopped():
		case sig == unix.SIGTRAP|0x80:
			err = p.onSyscall(tid)
		case sig == unix.SIGTRAP || sig == unix.SIGSTOP:
			err = errors.Join(unix.PtraceSetOptions(tid, options), unix.PtraceSyscall(tid, 0))
		default:
			err = unix.PtraceSyscall(tid, int(sig))
		}
		if err != nil && !errors.Is(err, unix.ESRCH) && !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
