package egress

import (
	"net/http"
	"slices"
	"sync/atomic"

	"example.com/corpus/ledgerorder/rulepush/good/diary"
)

type Filter struct {
	grants *diary.Diary
	hosts  atomic.Pointer[[]string]
	inbox  chan change
}

type change struct {
	hosts []string
	done  chan error
}

func NewFilter(d *diary.Diary) *Filter {
	f := &Filter{grants: d}
	f.hosts.Store(new([]string))
	f.inbox = make(chan change)
	go f.loop()
	return f
}

func (f *Filter) loop() {
	for c := range f.inbox {
		c.done <- f.replace(c.hosts)
	}
}

func (f *Filter) Permit(host string) bool { return slices.Contains(*f.hosts.Load(), host) }

func (f *Filter) replace(hosts []string) error {
	if err := f.grants.Append(hosts); err != nil {
		return err
	}
	f.hosts.Store(&hosts)
	return nil
}

func (f *Filter) Routes(mux *http.ServeMux) {
	mux.HandleFunc("PUT /hosts", func(w http.ResponseWriter, r *http.Request) {
		hosts := r.URL.Query()["host"]
		done := make(chan error, 1)
		f.inbox <- change{hosts, done}
		if err := <-done; err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
}
