package review

import (
	"io"
	"net/netip"
	"slices"
	"sync/atomic"
)

type Action int

const (
	Drop Action = iota
	Accept
)

type Rule struct {
	Net    netip.Prefix
	Action Action
}

type Page[T any] struct {
	Items  []T
	Offset int
}

func paginate[T any](all []T, off, size int) Page[T] {
	end := min(off+size, len(all))
	return Page[T]{Items: all[off:end:end], Offset: off}
}

// ReportTool renders part of the chain for an operator.
type ReportTool interface {
	Render(w io.Writer, p Page[Rule]) error
}

type chain struct{ rules []Rule }

type Sandbox struct {
	active atomic.Pointer[chain]
}

func NewSandbox(rules ...Rule) *Sandbox {
	s := new(Sandbox)
	s.active.Store(&chain{rules: slices.Clone(rules)})
	return s
}

func (s *Sandbox) Verdict(dst netip.Addr) Action {
	for _, r := range s.active.Load().rules {
		if r.Net.Contains(dst) {
			return r.Action
		}
	}
	return Drop
}

func (s *Sandbox) Report(w io.Writer, t ReportTool) error {
	rules := s.active.Load().rules
	for off := 0; off < len(rules); off += 25 {
		page := paginate(rules, off, 25)
		if err := t.Render(w, page); err != nil { // want "policy-shared"
			return err
		}
	}
	return nil
}
