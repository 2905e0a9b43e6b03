package main

import (
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
)

const listPath = "/etc/hupproxy/egress.list"

var egressList atomic.Pointer[[]string]

func load() error {
	raw, err := os.ReadFile(listPath)
	if err != nil {
		return err
	}
	names := strings.Fields(string(raw))
	egressList.Store(&names)
	return nil
}

func forward(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(*egressList.Load(), r.URL.Hostname()) {
		http.Error(w, "blocked", http.StatusForbidden)
		return
	}
	r.RequestURI = ""
	resp, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer resp.Body.Close()
	w.WriteHeader(resp.StatusCode)
	io.Copy(w, resp.Body)
}

func main() {
	if err := load(); err != nil {
		log.Fatal(err)
	}
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(ln, http.HandlerFunc(forward))

	hup := make(chan os.Signal, 1)
	signal.Notify(hup, syscall.SIGHUP)
	go func() {
		for range hup {
			if err := load(); err != nil { // want "ledger-missing"
				log.Printf("keeping old list: %v", err)
			}
		}
	}()

	agent := exec.Command(os.Args[1], os.Args[2:]...)
	agent.Env = []string{"HTTP_PROXY=http://" + ln.Addr().String()}
	if err := agent.Run(); err != nil {
		log.Fatal(err)
	}
}
