package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"slices"

	"example.com/corpus/mutablekey/typedpreset/good/presets"
)

func sandboxProxy(hosts []string) http.HandlerFunc {
	rp := &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}
	return func(w http.ResponseWriter, r *http.Request) {
		for _, h := range hosts {
			if h == r.URL.Hostname() {
				rp.ServeHTTP(w, r)
				return
			}
		}
		http.Error(w, "not on the list", http.StatusForbidden)
	}
}

func main() {
	args := os.Args[1:]
	split := slices.Index(args, "--")
	if split < 0 || split == len(args)-1 {
		log.Fatalf("usage: %s [host...] -- command...", os.Args[0])
	}
	extra, argv := args[:split], args[split+1:]
	hosts := append(presets.For(argv), extra...)

	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(l, sandboxProxy(hosts))
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), "HTTP_PROXY=http://"+l.Addr().String())
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}
