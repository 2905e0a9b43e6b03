// Package jailshim serves the download shim that is mounted into each jail.
package jailshim

import (
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"slices"
	"sync"
	"syscall"
)

type download struct {
	Argv   []string `json:"argv"`
	Ticket string   `json:"ticket"`
	URL    string   `json:"url"`
}

type Server struct {
	mirrors sync.Map
}

// Prepare registers a program's mirrors and returns the command that runs it.
func (s *Server) Prepare(bin string, mirrors []string) *exec.Cmd {
	cmd := exec.Command(bin)
	cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNET}
	ticket := rand.Text()
	cmd.Env = []string{"SHIM_TICKET=" + ticket}
	s.mirrors.Store(ticket, mirrors)
	return cmd
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var d download
	if json.NewDecoder(r.Body).Decode(&d) != nil || len(d.Argv) == 0 {
		http.Error(w, "malformed request", http.StatusBadRequest)
		return
	}
	u, err := url.Parse(d.URL)
	if err != nil {
		http.Error(w, "malformed URL", http.StatusBadRequest)
		return
	}
	v, _ := s.mirrors.Load(d.Ticket)
	hosts, _ := v.([]string)
	if !slices.Contains(hosts, u.Hostname()) {
		http.Error(w, d.Argv[0]+": host not allowed", http.StatusForbidden)
		return
	}
	resp, err := http.Get(u.String())
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer resp.Body.Close()
	io.Copy(w, resp.Body)
}
