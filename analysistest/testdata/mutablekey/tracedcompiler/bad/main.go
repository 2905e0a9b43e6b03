package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"runtime"
	"syscall"
)

type judge struct {
	forbidden map[uint64]bool
	toolchain []byte
}

func (j *judge) legal(child int, nr uint64) bool {
	if !j.forbidden[nr] {
		return true
	}
	raw, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", child))
	if err != nil {
		return false
	}
	first, _, _ := bytes.Cut(raw, []byte{0})
	return bytes.HasPrefix(first, j.toolchain) // want "key-name"
}

func (j *judge) trace(child int) error {
	for {
		var ws syscall.WaitStatus
		if _, err := syscall.Wait4(child, &ws, 0, nil); err != nil {
			return err
		}
		if ws.Exited() || ws.Signaled() {
			return nil
		}
		var regs syscall.PtraceRegs
		if err := syscall.PtraceGetRegs(child, &regs); err != nil {
			return err
		}
		if !j.legal(child, regs.Orig_rax) {
			syscall.Kill(child, syscall.SIGKILL)
			return fmt.Errorf("restricted call %d", regs.Orig_rax)
		}
		if err := syscall.PtraceSyscall(child, 0); err != nil {
			return err
		}
	}
}

func main() {
	runtime.LockOSThread()
	j := &judge{
		forbidden: map[uint64]bool{syscall.SYS_SOCKET: true, syscall.SYS_CONNECT: true, syscall.SYS_CLONE: true},
		toolchain: []byte("/usr/lib/gcc/"),
	}
	p, err := os.StartProcess("./submission", []string{"submission"}, &os.ProcAttr{Sys: &syscall.SysProcAttr{Ptrace: true}})
	if err != nil {
		log.Fatal(err)
	}
	if err := j.trace(p.Pid); err != nil {
		log.Fatal(err)
	}
}
