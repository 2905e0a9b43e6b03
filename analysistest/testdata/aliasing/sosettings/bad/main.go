package main

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"plugin"

	"example.com/corpus/aliasing/sosettings/bad/conf"
)

type proxy struct {
	cfg  *conf.Settings
	next http.Handler
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if why, denied := p.cfg.DenyHosts[r.URL.Hostname()]; denied {
		http.Error(w, "egress denied: "+why, http.StatusForbidden)
		return
	}
	p.next.ServeHTTP(w, r)
}

func (p *proxy) loadModule(file string) error {
	so, err := plugin.Open(file)
	if err != nil {
		return err
	}
	sym, err := so.Lookup("Configure")
	if err != nil {
		return err
	}
	configure, ok := sym.(func(conf.Settings) error)
	if !ok {
		return fmt.Errorf("%s: Configure has type %T", file, sym)
	}
	own := *p.cfg
	own.Listen = ""
	return configure(own) // want "policy-shared"
}

func main() {
	cfg, err := conf.Read("/etc/modproxy/settings.json")
	if err != nil {
		log.Fatal(err)
	}
	p := &proxy{cfg: cfg, next: &httputil.ReverseProxy{Director: func(*http.Request) {}}}
	for _, f := range os.Args[1:] {
		if err := p.loadModule(f); err != nil {
			log.Fatal(err)
		}
	}
	log.Fatal(http.ListenAndServe(cfg.Listen, p))
}
