// Command blockrun starts a browser behind a proxy with a large blocklist.
package main

import (
	"bytes"
	"flag"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"

	mmap "github.com/edsrzf/mmap-go"
)

type blocklist struct{ data mmap.MMap }

func openBlocklist(path string) (*blocklist, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := mmap.Map(f, mmap.COPY, 0) // want "policy-mapped"
	if err != nil {
		return nil, err
	}
	return &blocklist{data}, nil
}

func (b *blocklist) blocked(host string) bool {
	return bytes.Contains(b.data, []byte("\n"+host+"\n"))
}

func egressProxy(b *blocklist) http.Handler {
	forward := &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if b.blocked(r.URL.Hostname()) {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		forward.ServeHTTP(w, r)
	})
}

func main() {
	path := flag.String("list", "/var/cache/blockrun/hosts.txt", "blocklist")
	flag.Parse()
	list, err := openBlocklist(*path)
	if err != nil {
		log.Fatal(err)
	}
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(ln, egressProxy(list))

	browser := exec.Command(flag.Arg(0))
	browser.Env = append(os.Environ(), "HTTP_PROXY=http://"+ln.Addr().String(), "BLOCKLIST_FILE="+*path)
	if err := browser.Run(); err != nil {
		log.Fatal(err)
	}
}
