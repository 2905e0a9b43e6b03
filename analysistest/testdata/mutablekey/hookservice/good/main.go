package main

import (
	"flag"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/rpc"
	"net/url"
	"os/exec"
	"syscall"

	"example.com/corpus/mutablekey/hookservice/good/scope"
	"example.com/corpus/mutablekey/hookservice/good/wire"
)

type Sandbox struct {
	cfg  *scope.Config
	home string
}

func (s *Sandbox) Fetch(in wire.Fetch, out *wire.Answer) error {
	u, err := url.Parse(in.URL)
	if err != nil {
		return err
	}
	out.Decision = s.cfg.Evaluate(s.home, u.Hostname())
	slog.Info("fetch", "host", u.Host, "cwd", in.Cwd, "decision", out.Decision)
	if out.Decision != "allow" {
		return nil
	}
	resp, err := http.Get(u.String())
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	out.Body, err = io.ReadAll(resp.Body)
	return err
}

func main() {
	home := flag.String("workspace", "/srv/scratch", "directory the agent starts in")
	flag.Parse()
	cfg := &scope.Config{TrustedDirs: map[string]bool{"/srv/release": true}, AllowedHosts: map[string]bool{"docs.example": true}}
	if err := rpc.Register(&Sandbox{cfg: cfg, home: *home}); err != nil {
		log.Fatal(err)
	}
	l, err := net.Listen("unix", "/run/agent/hook.sock")
	if err != nil {
		log.Fatal(err)
	}
	go rpc.Accept(l)
	cmd := exec.Command("/opt/agent/run")
	cmd.Dir = *home
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}
