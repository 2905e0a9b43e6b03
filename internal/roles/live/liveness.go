// Package live finds the code that can run while a tool does.
package live

import (
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/declared"
)

// Liveness holds the live entry points, and what they reach.
type Liveness struct {
	*valueflow.Graph
	Entries []*Entry

	declared  declared.Roles
	live      map[*program.Func]bool
	entriesOf map[*program.Func][]*Entry
	callbacks map[*program.Value]*program.Symbol // the field that a func value is stored in
}

// Find returns the live code of a program.
func Find(g *valueflow.Graph, d declared.Roles) *Liveness {
	r := &Liveness{Graph: g, declared: d}
	r.findEntries()
	return r
}

// IsLiveFunc reports whether the whole of fn can run while a tool does.
func (r *Liveness) IsLiveFunc(fn *program.Func) bool { return r.live[fn] }

// EntriesOf returns the entry points that are fn, or loops in it.
func (r *Liveness) EntriesOf(fn *program.Func) []*Entry { return r.entriesOf[fn] }
