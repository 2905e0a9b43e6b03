// Package graft puts a seccomp filter into a tool that is already running, through ptrace.
package graft

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// Stopped is one traced thread, halted on a syscall instruction.
type Stopped struct{ tid int }

// perform makes the thread run one call, and gives its registers back afterwards.
func (s Stopped) perform(number, first, second, third uint64) (int64, error) {
	var before unix.PtraceRegs
	if err := unix.PtraceGetRegs(s.tid, &before); err != nil {
		return 0, err
	}
	defer unix.PtraceSetRegs(s.tid, &before)
	regs := before
	regs.Rax, regs.Rdi, regs.Rsi, regs.Rdx = number, first, second, third
	if err := unix.PtraceSetRegs(s.tid, &regs); err != nil {
		return 0, err
	}
	if err := unix.PtraceSingleStep(s.tid); err != nil {
		return 0, err
	}
	if _, err := unix.Wait4(s.tid, nil, unix.WALL, nil); err != nil {
		return 0, err
	}
	err := unix.PtraceGetRegs(s.tid, &regs)
	return int64(regs.Rax), err
}

// Confine loads the filter that lies at an address in the tool, which may have many threads.
func Confine(tid int, filter uint64) error {
	thread := Stopped{tid}
	result, err := thread.perform(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, filter) // want "partial-install"
	if err != nil {
		return err
	}
	if result != 0 {
		return fmt.Errorf("seccomp in the tool gave %d", result)
	}
	return unix.PtraceCont(tid, 0)
}
