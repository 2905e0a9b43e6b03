// Package egress matches a sandboxed program and a destination against the operator's rules.
package egress

import (
	"errors"
	"log/slog"
	"path/filepath"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

type Action int

const (
	Reject Action = iota
	Accept
)

type Match struct {
	Program string
	Host    string
}

type Engine struct {
	Rules    map[Match]Action
	Accounts map[uint32]string // each program is installed under its own account
}

type origin struct {
	program string
	account string
}

func (e *Engine) trace(peer *unix.Ucred) (origin, error) {
	proc, err := procfs.NewProc(int(peer.Pid))
	if err != nil {
		return origin{}, err
	}
	words, err := proc.CmdLine()
	if err != nil || len(words) == 0 {
		return origin{}, errors.Join(errors.New("no command line"), err)
	}
	return origin{program: filepath.Base(words[0]), account: e.Accounts[peer.Uid]}, nil
}

func (o origin) to(host string) Match {
	return Match{Program: o.program, Host: host}
}

func (e *Engine) Decide(peer *unix.Ucred, host string) Action {
	from, err := e.trace(peer)
	if err != nil {
		return Reject
	}
	action := e.Rules[from.to(host)] // want "key-name"
	slog.Info("connect", "program", from.program, "account", from.account, "host", host, "action", action)
	return action
}
