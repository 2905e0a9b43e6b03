// Command renderer runs untrusted Lua templates after dropping privileges.
package main

import (
	"flag"
	"log"
	"sync"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
	libseccomp "github.com/seccomp/libseccomp-golang"
	lua "github.com/yuin/gopher-lua"
)

func dropSyscalls(names ...string) error {
	f, err := libseccomp.NewFilter(libseccomp.ActAllow)
	if err != nil {
		return err
	}
	defer f.Release()
	for _, n := range names {
		nr, err := libseccomp.GetSyscallFromName(n)
		if err != nil {
			return err
		}
		if err := f.AddRule(nr, libseccomp.ActErrno.SetReturnCode(int16(syscall.EPERM))); err != nil {
			return err
		}
	}
	return f.Load()
}

func main() {
	out := flag.String("out", "/srv/site", "output directory")
	flag.Parse()
	if err := landlock.V3.RestrictPaths(landlock.RODirs("/usr/share/templates"), landlock.RWDirs(*out)); err != nil {
		log.Fatal(err)
	}
	if err := dropSyscalls("socket", "execve", "ptrace"); err != nil {
		log.Fatal(err)
	}
	var wg sync.WaitGroup
	for _, tpl := range flag.Args() {
		wg.Go(func() {
			L := lua.NewState()
			defer L.Close()
			if err := L.DoFile(tpl); err != nil {
				log.Printf("%s: %v", tpl, err)
			}
		})
	}
	wg.Wait()
}
