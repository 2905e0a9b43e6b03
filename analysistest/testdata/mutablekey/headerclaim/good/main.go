package main

import (
	"crypto/rand"
	"io"
	"log"
	"net"
	"net/http"
	"os/exec"
)

type agent struct {
	bin   string
	hosts map[string]bool
}

type egressProxy struct {
	agents map[string]*agent
}

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a := p.agents[r.Header.Get("X-Agent-Token")]
	r.Header.Del("X-Agent-Token")
	if a == nil || !a.hosts[r.URL.Hostname()] {
		log.Printf("blocked %s (pid %s)", r.URL.Host, r.Header.Get("X-Agent-Pid"))
		http.Error(w, "host not allowed", http.StatusForbidden)
		return
	}
	r.RequestURI = ""
	res, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer res.Body.Close()
	w.WriteHeader(res.StatusCode)
	io.Copy(w, res.Body)
}

func main() {
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	p := &egressProxy{agents: map[string]*agent{}}
	for _, a := range []*agent{
		{"./researcher", map[string]bool{"wiki.example.org": true}},
		{"./publisher", map[string]bool{"cms.example.com": true}},
	} {
		cmd := exec.Command(a.bin)
		cmd.Env = []string{"HTTP_PROXY=http://" + ln.Addr().String()}
		token := rand.Text()
		cmd.Env = append(cmd.Env, "AGENT_TOKEN="+token)
		p.agents[token] = a
		if err := cmd.Start(); err != nil {
			log.Fatal(err)
		}
		go cmd.Wait()
	}
	log.Fatal(http.Serve(ln, p))
}
