package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

type checkout struct {
	Root    string   `json:"root"`
	Account uint32   `json:"account"`
	Remotes []string `json:"remotes"`
}

type credKey struct{}

var checkouts []checkout

func egressAllowed(cred *syscall.Ucred, host string) bool {
	dir, err := os.Readlink(fmt.Sprintf("/proc/%d/cwd", cred.Pid))
	if err != nil {
		return false
	}
	log.Printf("%s wanted from %s", host, dir)
	for _, c := range checkouts {
		if strings.HasPrefix(filepath.Clean(dir)+"/", c.Root+"/") { // want "key-cwd"
			return slices.Contains(c.Remotes, host)
		}
	}
	return false
}

func withCred(ctx context.Context, c net.Conn) context.Context {
	raw, err := c.(*net.UnixConn).SyscallConn()
	if err != nil {
		return ctx
	}
	var cred *syscall.Ucred
	raw.Control(func(s uintptr) { cred, err = syscall.GetsockoptUcred(int(s), syscall.SOL_SOCKET, syscall.SO_PEERCRED) })
	if err != nil {
		return ctx
	}
	return context.WithValue(ctx, credKey{}, cred)
}

func main() {
	data, err := os.ReadFile("/etc/sandbox/checkouts.json")
	if err == nil {
		err = json.Unmarshal(data, &checkouts)
	}
	if err != nil {
		log.Fatal(err)
	}
	forward := &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}
	srv := http.Server{ConnContext: withCred, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		cred, _ := r.Context().Value(credKey{}).(*syscall.Ucred)
		if cred == nil || !egressAllowed(cred, r.URL.Hostname()) {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		forward.ServeHTTP(w, r)
	})}
	l, err := net.Listen("unix", "/run/sandbox/proxy.sock")
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(srv.Serve(l))
}
