package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/policy"
)

// remembersVerdict reports whether a change only notes what the rules already say.
func (r *run) remembersVerdict(in *Install) bool {
	if len(in.Data) == 0 {
		return false
	}
	return r.isVerdict(in.Data[0]) || r.followsMatch(in) || r.indexesRule(in)
}

// isVerdict reports whether a value is the outcome of a check.
func (r *run) isVerdict(value valueflow.Ref) bool {
	if value.Value.Plain().Type.Kind == ir.Pointer {
		return false
	}
	q := valueflow.Query{Visit: func(s *valueflow.Step) bool { return !s.Value.Type.IsReference() || s.Path != nil }}
	return r.Find(q, value, func(s *valueflow.Step) bool {
		if s.Value.Type.IsReference() {
			return false
		}
		return r.enforcement.IsCheck(s.Value) || r.enforcement.CallsDecision(s.Site())
	}) != nil
}

// followsMatch reports whether a decision that reads what is changed gets there only after one of its checks has allowed the same thing:
//
//	if p.seen[host] || p.matches(host) { p.seen[host] = true }
func (r *run) followsMatch(in *Install) bool {
	for _, ref := range valueflow.Stack(in.At) {
		d := r.enforcement.DecisionOf(ref.Value.Func())
		if d == nil || in.Cell == nil || !slices.Contains(in.Cell.Decisions, d) {
			continue
		}
		edges := guardsOf(ref.Value)
		if slices.ContainsFunc(edges, func(e program.Edge) bool { return r.allowsOn(e, ref.Frame, d, in.Grant) }) {
			return true
		}
		b := ref.Value.Block
		if len(b.Preds) > 1 && !slices.ContainsFunc(b.Preds, func(p *program.Block) bool {
			return p.Condition() == nil || !r.allowsOn(program.Edge{From: p, True: p.Succs[0] == b}, ref.Frame, d, in.Grant)
		}) {
			return true
		}
	}
	return false
}

// allowsOn reports whether an edge is taken when d finds some of the grant in a table of what is allowed.
func (r *run) allowsOn(edge program.Edge, f *program.Frame, d *policy.Decision, grant *Content) bool {
	taken := policy.Allows
	if !edge.True {
		taken = policy.Denies
	}
	q := valueflow.Query{Derive: true, Control: true, Visit: policy.CarriesVerdict}
	return r.Find(q, valueflow.Ref{Value: edge.From.Condition(), Frame: f}, func(s *valueflow.Step) bool {
		i := slices.IndexFunc(d.Checks, func(c *policy.Check) bool { return c.Match.Value == s.Value && c.Polarity == policy.Allows })
		if i < 0 || r.enforcement.PolarityAt(s, taken) != policy.Allows {
			return false
		}
		return r.ContentOf(s.With(d.Checks[i].Subject.Value)).Shares(grant)
	}) != nil
}

// indexesRule reports whether a change files a rule that the runtime holds under a key that this very rule matches:
//
//	if strings.HasSuffix(host, w.suffix) { p.exact[host] = w.ports }
func (r *run) indexesRule(in *Install) bool {
	value := r.ContentOf(in.Data...)
	if len(in.Keys) == 0 || len(value.Inputs) > 0 {
		return false
	}
	entry := r.entryOf(in.Data[0].Value)
	if entry == nil {
		return false
	}
	return slices.ContainsFunc(guardsOf(in.At.Value), func(edge program.Edge) bool {
		cond := edge.From.Condition()
		test, _ := r.enforcement.TestAt(in.At.With(cond))
		if !edge.True || !slices.ContainsFunc(test.Sides, func(side *program.Value) bool { return r.entryOf(side) == entry }) {
			return false
		}
		return r.ContentOf(in.At.With(cond)).Shares(in.Grant)
	})
}

// entryOf returns the element of a table, or the variable with a copy of it, that v is a field of.
func (r *Finder) entryOf(v *program.Value) *program.Value {
	for v.Op == ir.Field || v.Op == ir.Load {
		v = v.Args[0]
	}
	if v.Op == ir.Index || v.Op == ir.Element || v.Op == ir.Alloc && v.Block.Loop() != nil {
		return v
	}
	return nil
}
