package main

import (
	"log"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

type tracer struct {
	forbidden map[uint64]bool
	reportFD  uint64
}

func (t *tracer) lets(regs *syscall.PtraceRegs) bool {
	if regs.Orig_rax == syscall.SYS_SENDMSG && regs.Rdi == t.reportFD { // want "key-fd"
		return true
	}
	return !t.forbidden[regs.Orig_rax]
}

func main() {
	runtime.LockOSThread()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_DGRAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		log.Fatal(err)
	}
	cmd := exec.Command("./submission")
	cmd.ExtraFiles = []*os.File{os.NewFile(uintptr(pair[1]), "report")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true}
	if err := cmd.Start(); err != nil {
		log.Fatal(err)
	}
	t := &tracer{
		reportFD: 3,
		forbidden: map[uint64]bool{
			syscall.SYS_SENDMSG: true,
			syscall.SYS_SENDTO:  true,
			syscall.SYS_CONNECT: true,
			syscall.SYS_CLONE:   true,
		},
	}
	child := cmd.Process.Pid
	for {
		var ws syscall.WaitStatus
		if _, err := syscall.Wait4(child, &ws, 0, nil); err != nil || !ws.Stopped() {
			return
		}
		var regs syscall.PtraceRegs
		if err := syscall.PtraceGetRegs(child, &regs); err != nil {
			log.Fatal(err)
		}
		if !t.lets(&regs) {
			cmd.Process.Kill()
			log.Fatalf("restricted call %d", regs.Orig_rax)
		}
		if err := syscall.PtraceSyscall(child, 0); err != nil {
			log.Fatal(err)
		}
	}
}
