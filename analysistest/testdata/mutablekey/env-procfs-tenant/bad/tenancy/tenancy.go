// Package tenancy finds the tenant that a process works for. Each tenant's number is its account.
package tenancy

import (
	"errors"
	"strings"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

type Directory struct{}

func (Directory) TenantOf(cred *unix.Ucred) (string, error) {
	proc, err := procfs.NewProc(int(cred.Pid))
	if err != nil {
		return "", err
	}
	vars, err := proc.Environ()
	if err != nil {
		return "", err
	}
	for _, v := range vars {
		if name, value, _ := strings.Cut(v, "="); name == "TENANT" {
			return value, nil
		}
	}
	return "", errors.New("no tenant")
}
