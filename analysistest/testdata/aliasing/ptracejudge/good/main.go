// Command judge traces a contest solution and stops it when it misbehaves.
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

type limits struct {
	allowedCalls map[uint64]bool
}

func peekString(pid int, addr uint64) string {
	buf := make([]byte, 256)
	n, _ := syscall.PtracePeekData(pid, uintptr(addr), buf)
	s, _, _ := bytes.Cut(buf[:n], []byte{0})
	return string(s)
}

func (l *limits) review(pid int, regs *syscall.PtraceRegs) error {
	if !l.allowedCalls[regs.Orig_rax] {
		return fmt.Errorf("restricted system call %d", regs.Orig_rax)
	}
	if regs.Orig_rax == syscall.SYS_OPENAT {
		name := peekString(pid, regs.Rsi)
		log.Printf("open %q", name)
		if regs.Rdx&syscall.O_ACCMODE != syscall.O_RDONLY {
			return fmt.Errorf("restricted open of %s", name)
		}
	}
	return nil
}

func trace(l *limits, pid int) error {
	for {
		var ws syscall.WaitStatus
		if _, err := syscall.Wait4(pid, &ws, 0, nil); err != nil || !ws.Stopped() {
			return err
		}
		var regs syscall.PtraceRegs
		if err := syscall.PtraceGetRegs(pid, &regs); err != nil {
			return err
		}
		if err := l.review(pid, &regs); err != nil {
			syscall.Kill(pid, syscall.SIGKILL)
			return err
		}
		if err := syscall.PtraceSyscall(pid, 0); err != nil {
			return err
		}
	}
}

func main() {
	runtime.LockOSThread()
	l := &limits{allowedCalls: map[uint64]bool{}}
	for _, nr := range []uint64{syscall.SYS_EXECVE, syscall.SYS_READ, syscall.SYS_WRITE, syscall.SYS_MMAP, syscall.SYS_CLONE, syscall.SYS_OPENAT, syscall.SYS_EXIT_GROUP} {
		l.allowedCalls[nr] = true
	}
	cmd := exec.Command(os.Args[1], os.Args[2])
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true}
	if err := cmd.Start(); err != nil {
		log.Fatal(err)
	}
	if err := trace(l, cmd.Process.Pid); err != nil {
		log.Fatal(err)
	}
}
