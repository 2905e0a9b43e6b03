// Package resolver is the only name service that sandboxed jobs can reach.
package resolver

import (
	"bufio"
	"fmt"
	"log"
	"net"
	"os/exec"
	"strings"
	"sync"
	"syscall"
)

type Service struct {
	mu    sync.Mutex
	zones map[uint32][]string
}

func New() *Service { return &Service{zones: make(map[uint32][]string)} }

// Launch starts a job, without a network, under an account of its own.
func (s *Service) Launch(bin string, account uint32, zones []string) (*exec.Cmd, error) {
	cmd := exec.Command(bin)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWNET,
		Credential: &syscall.Credential{Uid: account, Gid: account},
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s.zones[account] = zones
	return cmd, nil
}

func (s *Service) allowed(who *syscall.Ucred, host string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	zones := s.zones[who.Uid]
	for _, z := range zones {
		if host == z || strings.HasSuffix(host, "."+z) {
			return true
		}
	}
	return false
}

func (s *Service) Serve(c *net.UnixConn) {
	defer c.Close()
	f, err := c.File()
	if err != nil {
		return
	}
	defer f.Close()
	who, err := syscall.GetsockoptUcred(int(f.Fd()), syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	if err != nil {
		return
	}
	for sc := bufio.NewScanner(c); sc.Scan(); {
		if !s.allowed(who, sc.Text()) {
			log.Printf("refused %q for pid %d uid %d", sc.Text(), who.Pid, who.Uid)
			fmt.Fprintln(c, "REFUSED")
			continue
		}
		addrs, _ := net.LookupHost(sc.Text())
		fmt.Fprintln(c, strings.Join(addrs, " "))
	}
}
