// The chain is built from the failed load alone.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"slices"
)

type check interface{ Permit(host string) error }

type egressList struct{ Hosts []string }

func (a *egressList) Permit(host string) error {
	if !slices.Contains(a.Hosts, host) {
		return fmt.Errorf("egress to %s denied", host)
	}
	return nil
}

func newCheck(entry json.RawMessage) (check, error) {
	a := new(egressList)
	if err := json.Unmarshal(entry, a); err != nil {
		return nil, err
	}
	return a, nil
}

func newChain(entries []json.RawMessage) (chain []check, err error) {
	for _, entry := range entries {
		c, err := newCheck(entry)
		if err != nil {
			return nil, err
		}
		chain = append(chain, c)
	}
	return chain, nil
}

func fetch() (entries []json.RawMessage, err error) {
	resp, err := http.Get(os.Args[1])
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	err = json.NewDecoder(resp.Body).Decode(&entries)
	return entries, err
}

func main() { run([]json.RawMessage{json.RawMessage(os.Args[2])}) }

func run(local []json.RawMessage) {
	entries, err := fetch() // want "fail-open"
	if err != nil {
		log.Print(err)
	}
	chain, err := newChain(entries)
	if err != nil {
		log.Fatal(err)
	}
	forward := &httputil.ReverseProxy{Director: func(*http.Request) {}}
	log.Fatal(http.ListenAndServe("127.0.0.1:3128", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, c := range chain {
			if err := c.Permit(r.URL.Hostname()); err != nil {
				http.Error(w, err.Error(), http.StatusForbidden)
				return
			}
		}
		forward.ServeHTTP(w, r)
	})))
}
