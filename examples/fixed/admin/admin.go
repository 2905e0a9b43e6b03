// Package admin serves the operator's API.
package admin

import (
	"net/http"

	"github.com/policylint/policylint/examples/fixed/allowlist"
	"github.com/policylint/policylint/examples/fixed/journal"
)

type server struct {
	list    *allowlist.List
	journal *journal.File
}

// NewHandler returns a handler through which an operator adds to list.
func NewHandler(list *allowlist.List, j *journal.File) http.Handler {
	s := &server{list: list, journal: j}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /grants", s.grant)
	return mux
}

func (s *server) grant(w http.ResponseWriter, r *http.Request) {
	operator, host := r.FormValue("operator"), r.FormValue("host")
	if operator == "" || host == "" {
		http.Error(w, "operator and host are required", http.StatusBadRequest)
		return
	}
	if err := s.journal.Append(operator, host); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	s.list.Add(host)
	w.WriteHeader(http.StatusNoContent)
}
