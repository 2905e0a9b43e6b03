package typestate

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
)

// A visit is a block in a calling context.
type visit struct {
	block   *program.Block
	context program.Context
}

// refute notes that some path cannot take an edge.
func (r *run[S]) refute(edge program.Edge) {
	fn := visit{edge.From.Func.Blocks[0], r.frame.Context()}
	if !slices.Contains(r.refuted[fn], edge) {
		r.refuted[fn] = append(r.refuted[fn], edge)
	}
}

// stop notes that a call does not return, and takes it for a panic.
func (r *run[S]) stop(call *program.Value, configs []config[S]) {
	if fn := (visit{call.Func().Blocks[0], r.frame.Context()}); !slices.Contains(r.stopped[fn], call) {
		r.stopped[fn] = append(r.stopped[fn], call)
	}
	for _, c := range configs {
		r.unwind(call, c)
	}
}

// RulesOut reports, of an instruction that no run has come to, whether they have shown that it cannot run:
// it lies behind a branch whose condition is known, or behind a call that does not return.
// One that lies below a call which the explorer did not follow is not ruled out.
func (e *Explorer[S]) RulesOut(ref valueflow.Ref) bool {
	return slices.ContainsFunc(valueflow.Stack(ref), func(on valueflow.Ref) bool {
		b, context := on.Value.Block, on.Frame.Context()
		fn := visit{b.Func.Blocks[0], context}
		if slices.ContainsFunc(e.stopped[fn], func(call *program.Value) bool { return call.Precedes(on.Value) }) {
			return true
		}
		return !e.visited[visit{b, context}] && slices.ContainsFunc(e.refuted[fn], func(edge program.Edge) bool {
			return !e.visited[visit{edge.To(), context}] && edge.To().Reaches(b)
		})
	})
}
