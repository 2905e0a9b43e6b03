// Command codecbox decodes media with a third-party plugin under seccomp.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"plugin"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

func denying(nrs ...uint32) []unix.SockFilter {
	f := []unix.SockFilter{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}}
	for _, nr := range nrs {
		f = append(f,
			unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: nr, Jf: 1},
			unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_KILL_PROCESS})
	}
	return append(f, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW})
}

func harden(f []unix.SockFilter) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	prog := &unix.SockFprog{Len: uint16(len(f)), Filter: &f[0]}
	tid, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(prog)))
	if errno != 0 {
		return os.NewSyscallError("seccomp", errno)
	}
	if tid != 0 {
		return fmt.Errorf("seccomp: thread %d diverged", tid)
	}
	return nil
}

func main() {
	if err := harden(denying(unix.SYS_CONNECT, unix.SYS_EXECVE, unix.SYS_PTRACE)); err != nil {
		log.Fatal(err)
	}
	p, err := plugin.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	sym, err := p.Lookup("Decode")
	if err != nil {
		log.Fatal(err)
	}
	decode, ok := sym.(func(io.Reader, io.Writer) error)
	if !ok {
		log.Fatal("Decode has the wrong type")
	}
	if err := decode(os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}
