// Package steer is the operator's interface to a running sandbox.
package steer

import (
	"net/http"

	"example.com/corpus/aliasing/socket-in-mount/bad/reach"
)

// Routes returns the management endpoints.
func Routes(l *reach.EgressList) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /extend", func(w http.ResponseWriter, r *http.Request) { // want "policy-served"
		l.Extend(r.FormValue("name")) // want "ledger-missing"
	})
	return mux
}
