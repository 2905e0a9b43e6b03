package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"

	"example.com/corpus/aliasing/procattr/bad/store"
)

type egressHandler struct {
	consents *store.Consents
	next     http.Handler
}

func (h egressHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if h.consents.Permitted(r.URL.Hostname()) {
		h.next.ServeHTTP(w, r)
		return
	}
	http.Error(w, "no consent for this host", http.StatusForbidden)
}

func main() {
	consents, err := store.Open("/var/lib/applaunch/consents")
	if err != nil {
		log.Fatal(err)
	}
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(ln, egressHandler{consents, &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}})

	attr := &os.ProcAttr{
		Dir:   "/opt/apps",
		Env:   []string{"HTTP_PROXY=http://" + ln.Addr().String(), "CONSENTS_FD=3"},
		Files: []*os.File{os.Stdin, os.Stdout, os.Stderr, consents.Handle()}, // want "policy-inherited"
	}
	app, err := os.StartProcess(os.Args[1], os.Args[1:], attr)
	if err != nil {
		log.Fatal(err)
	}
	state, err := app.Wait()
	if err != nil {
		log.Fatal(err)
	}
	os.Exit(state.ExitCode())
}
