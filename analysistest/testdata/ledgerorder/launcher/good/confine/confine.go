package confine

import (
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
	libseccomp "github.com/seccomp/libseccomp-golang"
)

func Files(work string) error {
	return landlock.V3.RestrictPaths(landlock.RODirs("/usr", "/lib", "/etc"), landlock.RWDirs(work))
}

func Calls(denied []string) error {
	f, err := libseccomp.NewFilter(libseccomp.ActAllow)
	if err != nil {
		return err
	}
	defer f.Release()
	for _, name := range denied {
		nr, err := libseccomp.GetSyscallFromName(name)
		if err != nil {
			return err
		}
		if err := f.AddRule(nr, libseccomp.ActErrno.SetReturnCode(int16(syscall.EPERM))); err != nil {
			return err
		}
	}
	return f.Load()
}
