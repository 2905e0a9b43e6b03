// Command open is an egress proxy that starts with no hosts if it cannot read its list.
package main

import (
	"encoding/json"
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"slices"
)

type rules struct{ Hosts []string }

type egress struct {
	hosts []string
	next  http.Handler
}

func load(name string) (*rules, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	r := new(rules)
	if err := json.Unmarshal(data, r); err != nil {
		return nil, err
	}
	return r, nil
}

func (e *egress) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if len(e.hosts) > 0 && !slices.Contains(e.hosts, r.URL.Hostname()) {
		http.Error(w, "denied", http.StatusForbidden)
		return
	}
	e.next.ServeHTTP(w, r)
}

func main() {
	loaded, err := load(os.Args[1]) // want "fail-open"
	if err != nil {
		log.Print(err)
		loaded = new(rules)
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:7000", &egress{loaded.Hosts, &httputil.ReverseProxy{}}))
}
