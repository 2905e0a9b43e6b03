package admin

import (
	"context"
	"net/http"
	"sync"

	"example.com/corpus/ledgerorder/breakglass-2/bad/egress"
)

type Ledger interface {
	Append(ctx context.Context, kind, value string) error
}

type API struct {
	Engine *egress.Engine
	Ledger Ledger
	mu     sync.Mutex
}

func (a *API) Mount(mux *http.ServeMux) {
	mux.HandleFunc("PUT /domains/{name}", a.domain)
	mux.HandleFunc("PUT /breakglass", a.breakGlass)
}

func (a *API) domain(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	name := r.PathValue("name")
	if err := a.Ledger.Append(r.Context(), "domain", name); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	a.Engine.AddSuffix(name)
}

func (a *API) breakGlass(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	on := r.FormValue("state") == "on"
	a.Engine.SetBypass(on) // want "ledger-missing"
	w.WriteHeader(http.StatusNoContent)
}
