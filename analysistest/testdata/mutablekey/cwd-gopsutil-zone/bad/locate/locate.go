// Package locate maps a process to its cell. A cell is named after the account that owns it.
package locate

import (
	"path/filepath"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
)

func Cell(peer *syscall.Ucred) (string, error) {
	p, err := process.NewProcess(peer.Pid)
	if err != nil {
		return "", err
	}
	dir, err := p.Cwd()
	if err != nil {
		return "", err
	}
	return filepath.Base(dir), nil
}
