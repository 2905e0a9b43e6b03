package sandbox

import (
	"context"
	"net"
	"net/http"
	"net/http/httputil"
	"os/exec"
	"strings"
	"syscall"
)

type Sandbox struct {
	hosts map[string]bool
}

func New() *Sandbox { return &Sandbox{hosts: map[string]bool{}} }

func (s *Sandbox) addHost(h string) { s.hosts[strings.ToLower(h)] = true }

func (s *Sandbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !s.hosts[r.URL.Hostname()] {
		http.Error(w, "not in this job's manifest", http.StatusForbidden)
		return
	}
	(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}).ServeHTTP(w, r)
}

// Run executes argv in a fresh sandbox that can reach only hosts.
func Run(ctx context.Context, hosts, argv []string) ([]byte, error) {
	s := New()
	for _, h := range hosts {
		s.addHost(h)
	}
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	defer ln.Close()
	go http.Serve(ln, s)

	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = []string{"HTTP_PROXY=http://" + ln.Addr().String()}
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWPID}
	return cmd.CombinedOutput()
}
