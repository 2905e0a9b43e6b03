package sandbox

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"

	"example.com/corpus/aliasing/bindhome/bad/layout"
)

type Session struct {
	dirs    layout.Dirs
	blocked []string
}

func Restore(root string) (*Session, error) {
	s := &Session{dirs: layout.Dirs{Root: root}}
	b, err := os.ReadFile(s.dirs.Blocklist()) // want "policy-file"
	if err != nil {
		return nil, err
	}
	s.blocked = strings.Fields(string(b))
	return s, nil
}

func (s *Session) Dial(ctx context.Context, network, addr string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, err
	}
	if slices.Contains(s.blocked, host) {
		return nil, fmt.Errorf("%s is blocked", host)
	}
	var d net.Dialer
	return d.DialContext(ctx, network, addr)
}

func (s *Session) Command(app ...string) *exec.Cmd {
	args := []string{
		"--unshare-all",
		"--ro-bind", "/usr", "/usr",
		"--bind", s.dirs.Home(), "/home/user",
		"--",
	}
	return exec.Command("bwrap", append(args, app...)...)
}

func (s *Session) Run(app ...string) error { return s.Command(app...).Run() }
