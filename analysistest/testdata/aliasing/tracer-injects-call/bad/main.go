// The tracer makes the opening of a watched file fail, going by memory that the tracee can still change.
package main

import (
	"bytes"
	"log"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

type tracer struct {
	watchedFiles map[string]bool
}

func peekString(pid int, addr uint64) string {
	buf := make([]byte, 256)
	n, _ := syscall.PtracePeekData(pid, uintptr(addr), buf)
	s, _, _ := bytes.Cut(buf[:n], []byte{0})
	return string(s)
}

func (t *tracer) divert(pid int, regs syscall.PtraceRegs) {
	regs.Orig_rax = ^uint64(0)
	syscall.PtraceSetRegs(pid, &regs)
}

func (t *tracer) trace(pid int) error {
	for {
		var status syscall.WaitStatus
		if _, err := syscall.Wait4(pid, &status, 0, nil); err != nil || !status.Stopped() {
			return err
		}
		var regs syscall.PtraceRegs
		if err := syscall.PtraceGetRegs(pid, &regs); err != nil {
			return err
		}
		if regs.Orig_rax == syscall.SYS_OPENAT && t.watchedFiles[peekString(pid, regs.Rsi)] {
			t.divert(pid, regs)
		}
		if err := syscall.PtraceSyscall(pid, 0); err != nil { // want "double-fetch"
			return err
		}
	}
}

func main() {
	runtime.LockOSThread()
	t := &tracer{watchedFiles: map[string]bool{os.Args[2]: true}}
	cmd := exec.Command(os.Args[1])
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true}
	if err := cmd.Start(); err != nil {
		log.Fatal(err)
	}
	log.Fatal(t.trace(cmd.Process.Pid))
}
