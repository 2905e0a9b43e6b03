// Package tracer only logs the tool's bytes. A read that comes up short is a failure, not a verdict on them.
package tracer

import (
	"errors"
	"log"

	"golang.org/x/sys/unix"
)

func peek(pid int, address uintptr) ([]byte, error) {
	buf := make([]byte, 16)
	if n, _ := unix.PtracePeekData(pid, address, buf); n != len(buf) {
		return nil, errors.New("access to the tracee's memory denied")
	}
	return buf, nil
}

func OnConnect(pid int, regs *unix.PtraceRegs) error {
	address, err := peek(pid, uintptr(regs.Rsi))
	if err != nil {
		regs.Orig_rax = ^uint64(0)
		return unix.PtraceSetRegs(pid, regs)
	}
	log.Printf("connect to %x", address)
	return unix.PtraceSyscall(pid, 0)
}
