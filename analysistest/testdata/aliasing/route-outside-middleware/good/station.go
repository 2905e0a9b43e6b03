// Package station supervises one sandboxed worker.
package station

import (
	"encoding/json"
	"net/http"
	"net/http/httputil"
	"os/exec"
	"sync"

	"example.com/corpus/aliasing/route-outside-middleware/good/web"
)

// Station holds the worker's egress rules.
type Station struct {
	mu           sync.RWMutex
	destinations map[string]struct{}
}

func (s *Station) relay(w http.ResponseWriter, r *http.Request) {
	s.mu.RLock()
	_, known := s.destinations[r.URL.Host]
	s.mu.RUnlock()
	if !known {
		http.Error(w, "unknown destination", http.StatusForbidden)
		return
	}
	(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}).ServeHTTP(w, r)
}

func (s *Station) admit(names ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range names {
		s.destinations[name] = struct{}{}
	}
}

func (s *Station) addOne(_ http.ResponseWriter, r *http.Request) { s.admit(r.FormValue("name")) } // want "ledger-missing"

func (s *Station) addMany(w http.ResponseWriter, r *http.Request) {
	var names []string
	if err := json.NewDecoder(r.Body).Decode(&names); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.admit(names...) // want "ledger-missing"
}

// Run starts the worker. The operator's key guards the management routes.
func Run(program, operatorKey string) error {
	s := &Station{destinations: map[string]struct{}{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /ready", func(http.ResponseWriter, *http.Request) {})
	mux.Handle("POST /destination", web.Timed(web.Keyed(operatorKey, http.HandlerFunc(s.addOne))))
	mux.Handle("POST /import", web.Timed(web.Keyed(operatorKey, http.HandlerFunc(s.addMany))))

	const api, proxy = "127.0.0.1:7421", "127.0.0.1:7422"
	go http.ListenAndServe(api, mux)
	go http.ListenAndServe(proxy, http.HandlerFunc(s.relay))

	cmd := exec.Command(program)
	cmd.Env = []string{"HTTP_PROXY=http://" + proxy, "STATION_URL=http://" + api}
	return cmd.Run()
}
