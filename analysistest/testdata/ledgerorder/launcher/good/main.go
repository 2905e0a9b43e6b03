package main

import (
	"flag"
	"io"
	"log"
	"net"
	"net/http"
	"os/exec"
	"strings"

	"example.com/corpus/ledgerorder/launcher/good/confine"
)

type egressPolicy struct{ hosts map[string]bool }

func (p *egressPolicy) add(host string) { p.hosts[host] = true }

func (p *egressPolicy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !p.hosts[r.URL.Hostname()] {
		http.Error(w, "denied", http.StatusForbidden)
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
	allow := flag.String("allow", "", "comma-separated hosts")
	work := flag.String("work", ".", "writable directory")
	flag.Parse()
	p := &egressPolicy{hosts: map[string]bool{}}
	for _, h := range strings.Split(*allow, ",") {
		p.add(h)
	}
	if err := confine.Files(*work); err != nil {
		log.Fatal(err)
	}
	if err := confine.Calls([]string{"ptrace", "mount", "bpf"}); err != nil {
		log.Fatal(err)
	}
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(ln, p)
	cmd := exec.Command(flag.Arg(0), flag.Args()[1:]...)
	cmd.Env = []string{"HTTP_PROXY=http://" + ln.Addr().String()}
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}
