package egress

import (
	"net/http"
	"slices"
	"sync/atomic"

	"example.com/corpus/ledgerorder/rulepush/bad/diary"
)

type Filter struct {
	grants *diary.Diary
	hosts  atomic.Pointer[[]string]
}

func NewFilter(d *diary.Diary) *Filter {
	f := &Filter{grants: d}
	f.hosts.Store(new([]string))
	return f
}

func (f *Filter) Permit(host string) bool { return slices.Contains(*f.hosts.Load(), host) }

func (f *Filter) replace(hosts []string) error {
	if err := f.grants.Append(hosts); err != nil {
		return err
	}
	f.hosts.Store(&hosts) // want "swap-race"
	return nil
}

func (f *Filter) Routes(mux *http.ServeMux) {
	mux.HandleFunc("PUT /hosts", func(w http.ResponseWriter, r *http.Request) {
		hosts := r.URL.Query()["host"]
		if err := f.replace(hosts); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
}
