package main

import (
	"encoding/binary"
	"flag"
	"log"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

type tracer struct {
	pid         int
	deniedPorts map[uint16]bool
}

func (t *tracer) loop() error {
	for {
		var ws unix.WaitStatus
		if _, err := unix.Wait4(t.pid, &ws, 0, nil); err != nil {
			return err
		}
		if !ws.Stopped() {
			return nil
		}
		var regs unix.PtraceRegs
		if err := unix.PtraceGetRegs(t.pid, &regs); err != nil {
			return err
		}
		if regs.Orig_rax == unix.SYS_CONNECT {
			head := make([]byte, 4)
			if _, err := unix.PtracePeekData(t.pid, uintptr(regs.Rsi), head); err != nil {
				return err
			}
			if t.deniedPorts[binary.BigEndian.Uint16(head[2:])] {
				regs.Orig_rax = ^uint64(0)
				if err := unix.PtraceSetRegs(t.pid, &regs); err != nil {
					return err
				}
			}
		}
		if err := unix.PtraceSyscall(t.pid, 0); err != nil { // want "double-fetch"
			return err
		}
	}
}

func main() {
	deny := map[uint16]bool{}
	flag.Func("deny", "port to refuse", func(s string) error {
		n, err := strconv.ParseUint(s, 10, 16)
		deny[uint16(n)] = true
		return err
	})
	flag.Parse()
	runtime.LockOSThread()
	cmd := exec.Command(flag.Arg(0), flag.Args()[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true}
	if err := cmd.Start(); err != nil {
		log.Fatal(err)
	}
	t := tracer{pid: cmd.Process.Pid, deniedPorts: deny}
	if err := t.loop(); err != nil {
		log.Fatal(err)
	}
}
