// Command edge is an egress proxy that gets its rules from a coordinator when it starts.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httputil"
	"slices"
)

type stage func(host string) error

type bundle struct {
	Only  []string `json:"only"`
	Never []string `json:"never"`
}

func fetch(address string) (*bundle, error) {
	resp, err := http.Get(address)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, errors.New(resp.Status)
	}
	b := new(bundle)
	if err := json.NewDecoder(resp.Body).Decode(b); err != nil {
		return nil, err
	}
	return b, nil
}

func (b *bundle) stage(host string) error {
	if slices.Contains(b.Never, host) || !slices.Contains(b.Only, host) {
		return fmt.Errorf("egress to %s is refused", host)
	}
	return nil
}

type egressChain struct{ stages []stage }

func (c *egressChain) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for _, s := range c.stages {
		if err := s(r.URL.Hostname()); err != nil {
			http.Error(w, err.Error(), http.StatusForbidden)
			return
		}
	}
	(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}).ServeHTTP(w, r)
}

func assemble(coordinator string) *egressChain {
	chain := new(egressChain)
	b, err := fetch(coordinator + "/bundle") // want "fail-open"
	if err != nil {
		log.Printf("coordinator is unreachable: %v", err)
		return chain
	}
	chain.stages = append(chain.stages, b.stage)
	return chain
}

func main() {
	coordinator := flag.String("coordinator", "https://rules.example.org", "where the rules come from")
	flag.Parse()
	log.Fatal(http.ListenAndServe("127.0.0.1:7491", assemble(*coordinator)))
}
