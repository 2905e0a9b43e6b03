package main

import (
	"errors"
	"log"
	"os"
	"runtime"
	"sync"

	seccomp "github.com/elastic/go-seccomp-bpf"
	lua "github.com/yuin/gopher-lua"
)

func dropNetwork() error {
	if !seccomp.Supported() {
		return errors.New("kernel has no seccomp")
	}
	filter := seccomp.Filter{
		NoNewPrivs: true,
		Policy: seccomp.Policy{
			DefaultAction: seccomp.ActionAllow,
			Syscalls: []seccomp.SyscallGroup{{
				Action: seccomp.ActionErrno,
				Names:  []string{"socket", "connect", "execve"},
			}},
		},
	}
	return seccomp.LoadFilter(filter) // want "partial-install"
}

func evaluate(path string) {
	L := lua.NewState()
	defer L.Close()
	if err := L.DoFile(path); err != nil {
		log.Printf("%s: %v", path, err)
	}
}

func main() {
	runtime.LockOSThread()
	if err := dropNetwork(); err != nil {
		log.Fatal(err)
	}
	var wg sync.WaitGroup
	for _, path := range os.Args[1:] {
		wg.Go(func() { evaluate(path) })
	}
	wg.Wait()
}
