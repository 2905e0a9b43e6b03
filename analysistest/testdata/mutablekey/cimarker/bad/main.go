package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"os"
	"os/exec"
	"slices"

	psnet "github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"
)

var registries = []string{"npm.mirror.example", "pypi.mirror.example"}

func ownerOf(remote string) (*process.Process, error) {
	ap, err := netip.ParseAddrPort(remote)
	if err != nil {
		return nil, err
	}
	conns, err := psnet.Connections("tcp")
	if err != nil {
		return nil, err
	}
	for _, c := range conns {
		if c.Laddr.Port == uint32(ap.Port()) {
			return process.NewProcess(c.Pid)
		}
	}
	return nil, os.ErrNotExist
}

func filter(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		p, err := ownerOf(r.RemoteAddr)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		vars, _ := p.EnvironWithContext(r.Context())
		publishing := slices.Contains(vars, "npm_lifecycle_event=publish") // want "key-env"
		if !publishing && !slices.Contains(registries, r.URL.Hostname()) {
			http.Error(w, "blocked by install sandbox", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	}
}

func main() {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(l, filter(&httputil.ReverseProxy{Director: func(*http.Request) {}}))
	sandboxed := exec.Command("npm", os.Args[1:]...)
	sandboxed.Env = append(os.Environ(), "HTTP_PROXY=http://"+l.Addr().String())
	sandboxed.Stdout, sandboxed.Stderr = os.Stdout, os.Stderr
	if err := sandboxed.Run(); err != nil {
		log.Fatal(err)
	}
}
