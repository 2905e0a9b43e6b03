// Package broker opens TCP connections for tools that have no network of their own.
package broker

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
)

type Broker struct {
	mu      sync.Mutex
	allowed map[int][]string
}

func New() *Broker { return &Broker{allowed: map[int][]string{}} }

// Launch starts a tool under an account of its own, in an empty network namespace.
func (b *Broker) Launch(path string, uid uint32, hosts []string) (*exec.Cmd, error) {
	cmd := exec.Command(path)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWNET,
		Credential: &syscall.Credential{Uid: uid, Gid: uid},
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	b.allowed[cmd.Process.Pid] = slices.Clone(hosts)
	return cmd, nil
}

// Handle serves one request on the broker's socket.
func (b *Broker) Handle(conn *os.File) error {
	defer conn.Close()
	cred, err := syscall.GetsockoptUcred(int(conn.Fd()), syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	if err != nil {
		return err
	}
	in := bufio.NewReader(conn)
	line, err := in.ReadString('\n')
	if err != nil {
		return err
	}
	host := strings.TrimSpace(line)

	b.mu.Lock()
	hosts := b.allowed[int(cred.Pid)] // want "key-pid"
	b.mu.Unlock()
	if !slices.Contains(hosts, host) {
		return fmt.Errorf("egress to %s denied", host)
	}

	upstream, err := net.Dial("tcp", net.JoinHostPort(host, "443"))
	if err != nil {
		return err
	}
	defer upstream.Close()
	go io.Copy(upstream, in)
	_, err = io.Copy(conn, upstream)
	return err
}
