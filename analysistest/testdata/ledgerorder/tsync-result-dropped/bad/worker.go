// Package worker evaluates guest scripts in a process that has given up most syscalls.
package worker

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/dop251/goja"
	"golang.org/x/sys/unix"
)

const lockdownFlags = unix.SECCOMP_FILTER_FLAG_TSYNC | unix.SECCOMP_FILTER_FLAG_LOG

type Job struct {
	Source string
	Result chan<- string
}

type Worker struct{ jobs <-chan Job }

func New(program []unix.SockFilter, jobs <-chan Job) (*Worker, error) {
	if err := lockdown(program); err != nil {
		return nil, fmt.Errorf("lockdown: %w", err)
	}
	return &Worker{jobs: jobs}, nil
}

func lockdown(program []unix.SockFilter) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	prog := &unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, lockdownFlags, uintptr(unsafe.Pointer(prog))) // want "partial-install"
	if errno != 0 {
		return errno
	}
	return nil
}

func (w *Worker) Run() {
	for job := range w.jobs {
		go func() {
			v, err := goja.New().RunString(job.Source)
			if err != nil {
				job.Result <- err.Error()
				return
			}
			job.Result <- v.String()
		}()
	}
}
