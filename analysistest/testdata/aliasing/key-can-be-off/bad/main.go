// Command optional guards its API unless the operator has set no key.
package main

import (
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"sync"
)

type egress struct {
	hosts sync.Map
	next  http.Handler
}

func (e *egress) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if _, ok := e.hosts.Load(r.URL.Hostname()); !ok {
		http.Error(w, "denied", http.StatusForbidden)
		return
	}
	e.next.ServeHTTP(w, r)
}

func (e *egress) add(_ http.ResponseWriter, r *http.Request) {
	e.hosts.Store(r.FormValue("host"), true) // want "ledger-missing"
}

func guarded(want string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if want == "" {
			next(w, r)
			return
		}
		if r.Header.Get("Origin") != want {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

func main() {
	e := &egress{next: &httputil.ReverseProxy{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /hosts", guarded(os.Getenv("WANT"), e.add)) // want "policy-served"
	go (&http.Server{Addr: ":7001", Handler: http.StripPrefix("/v1", mux)}).ListenAndServe()
	go http.ListenAndServe("127.0.0.1:7000", e)
	cmd := exec.Command("python3", "tool.py")
	cmd.Env = []string{"HTTP_PROXY=http://127.0.0.1:7000"}
	log.Fatal(cmd.Run())
}
