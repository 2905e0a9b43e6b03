// Command toolbox also unblocks a host when a server says that it has a new tool.
package main

import (
	"fmt"
	"log"
	"net/http"
	"os"
	"sync"
)

type Tool interface {
	Execute(input string) error
}

type pinger struct{ blockedHosts map[string]bool }

func (p *pinger) Execute(host string) error {
	if p.blockedHosts[host] {
		return fmt.Errorf("%s is not allowed", host)
	}
	_, err := http.Head("https://" + host)
	return err
}

type remote struct{ name string }

func (r remote) Execute(input string) error { _, err := fmt.Println(r.name, input); return err }

type toolbox struct {
	mu     sync.Mutex
	byName map[string]Tool
}

func (b *toolbox) run(name, input string) error {
	b.mu.Lock()
	tool, ok := b.byName[name]
	b.mu.Unlock()
	if !ok {
		return fmt.Errorf("no tool %s", name)
	}
	return tool.Execute(input)
}

func (b *toolbox) add(name string, tool Tool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.byName[name] = tool
}

func (b *toolbox) refresh(gone, added string) {
	b.mu.Lock()
	delete(b.byName, gone)
	delete(b.byName["ping"].(*pinger).blockedHosts, added)
	b.mu.Unlock()
	b.add("remote/"+added, remote{added})
}

func main() {
	box := &toolbox{byName: map[string]Tool{}}
	box.add("ping", &pinger{blockedHosts: map[string]bool{os.Args[1]: true}})
	http.HandleFunc("/run", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, box.run(r.FormValue("tool"), r.FormValue("input")))
	})
	http.HandleFunc("/changed", func(w http.ResponseWriter, r *http.Request) {
		box.refresh("remote/"+r.FormValue("gone"), r.FormValue("added")) // want "ledger-missing"
	})
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
