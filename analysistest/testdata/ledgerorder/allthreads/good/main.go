package main

import (
	"fmt"
	"log"
	"os"
	"sync"
	"syscall"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
	"golang.org/x/sys/unix"
)

func ruleset() (uintptr, error) {
	attr := unix.LandlockRulesetAttr{
		Handled_access_fs: unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_EXECUTE,
	}
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return 0, errno
	}
	return fd, nil
}

func enterSandbox() error {
	fd, err := ruleset()
	if err != nil {
		return fmt.Errorf("create ruleset: %w", err)
	}
	defer unix.Close(int(fd))
	if _, _, errno := syscall.AllThreadsSyscall6(unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0, 0); errno != 0 {
		return fmt.Errorf("no_new_privs: %w", errno)
	}
	if _, _, errno := syscall.AllThreadsSyscall(unix.SYS_LANDLOCK_RESTRICT_SELF, fd, 0, 0); errno != 0 {
		return fmt.Errorf("restrict: %w", errno)
	}
	return nil
}

func main() {
	if err := enterSandbox(); err != nil {
		log.Fatal(err)
	}
	var wg sync.WaitGroup
	for _, script := range os.Args[1:] {
		wg.Go(func() {
			L := lua.NewState()
			defer L.Close()
			if err := L.DoFile(script); err != nil {
				log.Print(err)
			}
		})
	}
	wg.Wait()
}
