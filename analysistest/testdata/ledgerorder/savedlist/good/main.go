package main

import (
	"encoding/json"
	"log"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
)

const grantsPath = "/var/lib/savedlist/grants.json"

type egressList struct {
	mu    sync.RWMutex
	hosts []string
}

func (l *egressList) permits(host string) bool {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return slices.Contains(l.hosts, host)
}

func persist(hosts []string) error {
	f, err := os.Create(grantsPath + ".new")
	if err != nil {
		return err
	}
	defer f.Close()
	if err := json.NewEncoder(f).Encode(hosts); err != nil {
		return err
	}
	if err := f.Sync(); err != nil {
		return err
	}
	return os.Rename(f.Name(), grantsPath)
}

func (l *egressList) add(host string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	next := append(slices.Clone(l.hosts), strings.ToLower(host))
	if err := persist(next); err != nil {
		return err
	}
	l.hosts = next
	return nil
}

func (l *egressList) reread() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	raw, err := os.ReadFile(grantsPath)
	if err != nil {
		return err
	}
	var hosts []string
	if err := json.Unmarshal(raw, &hosts); err != nil {
		return err
	}
	l.hosts = hosts
	return nil
}

func main() {
	l := new(egressList)
	hup := make(chan os.Signal, 1)
	signal.Notify(hup, syscall.SIGHUP)
	go func() {
		for range hup {
			if err := l.reread(); err != nil {
				log.Print(err)
			}
		}
	}()
	http.HandleFunc("POST /hosts", func(w http.ResponseWriter, r *http.Request) {
		if err := l.add(r.FormValue("host")); err != nil {
			http.Error(w, err.Error(), 500)
		}
	})
	http.HandleFunc("GET /check", func(w http.ResponseWriter, r *http.Request) {
		if !l.permits(r.FormValue("host")) {
			w.WriteHeader(http.StatusForbidden)
		}
	})
	log.Fatal(http.ListenAndServe("127.0.0.1:7043", nil))
}
