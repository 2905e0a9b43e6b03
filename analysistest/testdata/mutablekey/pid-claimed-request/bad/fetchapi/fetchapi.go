// Package fetchapi fetches pages on behalf of sandboxed tools.
package fetchapi

import (
	"encoding/json"
	"io"
	"net/http"
	"strconv"
)

type request struct {
	PID  int    `json:"pid"`
	Host string `json:"host"`
}

type Handler struct {
	Authorize func(subject, host string) bool
}

func (h Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var req request
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if !h.Authorize(strconv.Itoa(req.PID), req.Host) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	resp, err := http.Get("https://" + req.Host + "/")
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer resp.Body.Close()
	io.Copy(w, resp.Body)
}
