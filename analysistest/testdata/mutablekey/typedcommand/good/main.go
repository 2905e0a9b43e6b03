package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"

	"example.com/corpus/mutablekey/typedcommand/good/catalog"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: tether command [args]")
	}
	rules := catalog.For(filepath.Base(os.Args[1]))
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	forward := &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}
	go http.Serve(ln, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !rules.Allows(r.URL.Hostname()) {
			http.Error(w, "tether: host blocked", http.StatusForbidden)
			return
		}
		forward.ServeHTTP(w, r)
	}))
	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Env = append(os.Environ(), "http_proxy=http://"+ln.Addr().String())
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}
