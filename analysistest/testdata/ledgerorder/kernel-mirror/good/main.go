// A ticker empties the kernel's maps and fills them with the rules that are in force.
package main

import (
	"log"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"os"
	"sync"
	"time"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

type server struct {
	mu               sync.Mutex
	allowed, blocked map[netip.Addr]bool

	allowMap, denyMap *ebpf.Map
}

func (s *server) permits(host string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	addr, err := netip.ParseAddr(host)
	return err == nil && s.allowed[addr] && !s.blocked[addr]
}

var upstream = &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}

func (s *server) proxy(w http.ResponseWriter, r *http.Request) {
	if !s.permits(r.URL.Hostname()) {
		http.Error(w, "destination not allowed", http.StatusForbidden)
		return
	}
	upstream.ServeHTTP(w, r)
}

func (s *server) mirror() {
	s.mu.Lock()
	defer s.mu.Unlock()
	var key [4]byte
	var value uint8
	for iter := s.denyMap.Iterate(); iter.Next(&key, &value); {
		s.denyMap.Delete(key)
	}
	for addr := range s.blocked {
		if err := s.denyMap.Put(addr.As4(), uint8(1)); err != nil {
			log.Fatal(err)
		}
	}
	for addr := range s.allowed {
		s.allowMap.Put(addr.As4(), uint8(1))
	}
}

func main() {
	objects, err := ebpf.LoadCollection("/usr/lib/runner/egress.o")
	if err != nil {
		log.Fatal(err)
	}
	s := &server{
		allowed:  map[netip.Addr]bool{netip.MustParseAddr(os.Args[1]): true},
		blocked:  map[netip.Addr]bool{netip.MustParseAddr(os.Args[2]): true},
		allowMap: objects.Maps["allowed_addrs"],
		denyMap:  objects.Maps["blocked_addrs"],
	}
	if _, err := link.AttachCgroup(link.CgroupOptions{Path: "/sys/fs/cgroup/jobs", Attach: ebpf.AttachCGroupInetEgress, Program: objects.Programs["egress_filter"]}); err != nil {
		log.Fatal(err)
	}
	go http.ListenAndServe("localhost:3128", http.HandlerFunc(s.proxy))
	for range time.Tick(time.Minute) {
		s.mirror()
	}
}
