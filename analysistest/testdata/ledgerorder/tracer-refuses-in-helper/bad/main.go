// The helper of the error branch only logs.
package main

import (
	"log"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

type tracer struct{ deniedCalls map[uint64]bool }

func (t *tracer) judge(pid int, regs *unix.PtraceRegs) error {
	frame := make([]byte, 16)
	if _, err := unix.PtracePeekData(pid, uintptr(regs.Rbp), frame); err != nil {
		return err
	}
	log.Printf("called from %x", frame)
	if t.deniedCalls[regs.Orig_rax] {
		regs.Orig_rax = ^uint64(0)
		return unix.PtraceSetRegs(pid, regs)
	}
	return nil
}

func (t *tracer) step(pid int) error {
	var regs unix.PtraceRegs
	if err := unix.PtraceGetRegs(pid, &regs); err != nil {
		return err
	}
	if err := t.judge(pid, &regs); err != nil { // want "fail-open"
		skip(pid, regs)
	}
	return unix.PtraceCont(pid, 0)
}

func skip(pid int, regs unix.PtraceRegs) {
	log.Print(pid, regs.Orig_rax)
}

func main() {
	t := &tracer{deniedCalls: map[uint64]bool{}}
	for _, arg := range os.Args[1:] {
		nr, err := strconv.ParseUint(arg, 10, 64)
		if err != nil {
			log.Fatal(err)
		}
		t.deniedCalls[nr] = true
	}
	for {
		pid, err := unix.Wait4(-1, nil, 0, nil)
		if err != nil {
			log.Fatal(err)
		}
		if err := t.step(pid); err != nil {
			log.Fatal(err)
		}
	}
}
