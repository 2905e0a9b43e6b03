package fsjail

import (
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

const writes = ll.AccessFSWriteFile | ll.AccessFSMakeReg | ll.AccessFSRemoveFile

// Enter forbids the caller to write outside dir.
func Enter(dir string) error {
	ruleset, err := ll.LandlockCreateRuleset(&ll.RulesetAttr{HandledAccessFS: writes}, 0)
	if err != nil {
		return err
	}
	defer unix.Close(ruleset)
	root, err := unix.Open(dir, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(root)
	if err := ll.LandlockAddPathBeneathRule(ruleset, &ll.PathBeneathAttr{AllowedAccess: writes, ParentFd: root}, 0); err != nil {
		return err
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	return ll.LandlockRestrictSelf(ruleset, 0) // want "partial-install"
}
