package main

import (
	"fmt"
	"log"
	"net"
	"os"
	"plugin"
	"slices"
	"time"

	"example.com/corpus/mutablekey/upstreampick/good/config"
)

type gateway struct{ cfg *config.Config }

func (g gateway) dial(host, port string) (net.Conn, error) {
	ok := slices.Contains(g.cfg.AllowedHosts[g.cfg.Project], host)
	if os.Getenv("GATEWAY_TRACE") != "" {
		dir, _ := os.Getwd()
		log.Printf("dial %s from %s: allowed=%t", host, dir, ok)
	}
	if !ok {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.DialTimeout("tcp", net.JoinHostPort(host, port), 10*time.Second)
}

func main() {
	cfg, err := config.Load()
	if err != nil {
		log.Fatal(err)
	}
	p, err := plugin.Open("/usr/lib/gateway/sync.so")
	if err != nil {
		log.Fatal(err)
	}
	entry, err := p.Lookup("Sync")
	if err != nil {
		log.Fatal(err)
	}
	entry.(func(func(host, port string) (net.Conn, error)))(gateway{cfg}.dial)
}
