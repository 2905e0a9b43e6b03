// Command egress is a proxy, and prints its settings with the same loader.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"slices"
)

type config struct{ Denied []string }

type egress struct{ config *config }

type reply struct{ Problem string }

func load(name string) (*config, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return parse(data)
}

func parse(data []byte) (*config, error) {
	c := new(config)
	if err := json.Unmarshal(data, c); err != nil {
		return nil, err
	}
	return c, nil
}

// show enforces nothing.
func show(name string) {
	c, err := load(name)
	if err != nil {
		log.Print(err)
	}
	fmt.Println(c)
}

// configure tells its caller by the reply.
func (e *egress) configure(name string) *reply {
	c, err := load(name)
	if err != nil {
		return &reply{err.Error()}
	}
	e.config = c
	return nil
}

func (e *egress) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if slices.Contains(e.config.Denied, r.URL.Hostname()) {
		http.Error(w, "denied", http.StatusForbidden)
		return
	}
	upstream, err := net.Dial("tcp", r.Host)
	if err != nil {
		http.Error(w, "unreachable", http.StatusBadGateway)
		return
	}
	defer upstream.Close()
	r.Write(upstream)
	io.Copy(w, upstream)
}

func main() {
	if len(os.Args) > 2 {
		show(os.Args[1])
		return
	}
	e := new(egress)
	if r := e.configure(os.Args[1]); r != nil {
		log.Fatal(r.Problem)
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:3128", e))
}
