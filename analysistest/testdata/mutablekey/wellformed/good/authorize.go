// Package sandboxd answers connection requests from workloads.
package sandboxd

import (
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"syscall"
)

type Request struct {
	PID  int      `json:"pid"`
	FD   int      `json:"fd"`
	Cwd  string   `json:"cwd"`
	Argv []string `json:"argv"`
	Env  []string `json:"env"`
	Host string   `json:"host"`
}

type Authorizer struct {
	HostsByUser map[uint32]map[string]bool
	Log         *slog.Logger
}

func (a *Authorizer) Authorize(peer *syscall.Ucred, r Request) error {
	switch {
	case r.PID <= 0:
		return errors.New("pid is required")
	case r.FD < 0:
		return errors.New("fd is negative")
	case r.Cwd == "" || !filepath.IsAbs(r.Cwd):
		return errors.New("cwd must be absolute")
	case len(r.Argv) == 0 || r.Argv[0] == "":
		return errors.New("argv is required")
	case len(r.Env) > 4096:
		return errors.New("environment too large")
	}
	ok := a.HostsByUser[peer.Uid][r.Host]
	a.Log.Info("connect", "host", r.Host, "ok", ok, "pid", r.PID, "cwd", r.Cwd, "program", r.Argv[0])
	if !ok {
		return fmt.Errorf("%s is not allowed", r.Host)
	}
	return nil
}
