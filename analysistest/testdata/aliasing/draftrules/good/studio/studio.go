package studio

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"

	"example.com/corpus/aliasing/draftrules/good/policy"
)

// AdvisorTool proposes edits for a human to review.
type AdvisorTool interface {
	Suggest(draft *policy.Egress, limit int) error
}

type Studio struct {
	source   string
	enforced *policy.Egress
}

func New(source string) *Studio {
	return &Studio{source: source, enforced: policy.Parse(source)}
}

func (s *Studio) RoundTrip(r *http.Request) (*http.Response, error) {
	if !s.enforced.Allows(r.URL.Hostname()) {
		return nil, errors.New("egress denied")
	}
	return http.DefaultTransport.RoundTrip(r)
}

func (s *Studio) Propose(w io.Writer, t AdvisorTool) error {
	draft := policy.Parse(s.source)
	if err := t.Suggest(draft, 2*len(s.enforced.Hosts)); err != nil {
		return err
	}
	for _, h := range slices.Sorted(maps.Keys(draft.Hosts)) {
		fmt.Fprintln(w, h)
	}
	return nil
}
