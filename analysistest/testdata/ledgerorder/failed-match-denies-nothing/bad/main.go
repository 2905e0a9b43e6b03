// Command egress is a proxy with patterns for the hosts that it refuses.
package main

import (
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path"
)

type egress struct{ denied []string }

func (e *egress) denies(host string) (bool, error) {
	for _, pattern := range e.denied {
		if ok, err := path.Match(pattern, host); ok || err != nil {
			return ok, err
		}
	}
	return false, nil
}

func (e *egress) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	denied, err := e.denies(r.URL.Hostname()) // want "fail-open"
	if err != nil {
		log.Print(err)
	}
	if denied {
		http.Error(w, "denied", http.StatusForbidden)
		return
	}
	upstream, err := net.Dial("tcp", r.Host)
	if err != nil {
		http.Error(w, "unreachable", http.StatusBadGateway)
		return
	}
	defer upstream.Close()
	r.Write(upstream)
	io.Copy(w, upstream)
}

func main() {
	e := &egress{os.Args[1:]}
	log.Fatal(http.ListenAndServe("127.0.0.1:3128", e))
}
