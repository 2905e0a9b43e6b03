// Package steer is the operator's interface to a running sandbox.
package steer

import (
	"net/http"

	"example.com/corpus/aliasing/socket-in-mount/good/reach"
)

// Routes returns the management endpoints.
func Routes(l *reach.EgressList) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /extend", func(w http.ResponseWriter, r *http.Request) {
		l.Extend(r.FormValue("name")) // want "ledger-missing"
	})
	return mux
}
