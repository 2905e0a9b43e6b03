package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
)

// nearestTests bounds the slice from a condition to the test behind it.
const nearestTests = 300

// remembersVerdict reports whether a change only caches what the rules already say, and so grants nothing.
func (r *run) remembersVerdict(in *Install) bool {
	switch {
	case len(in.Data) == 0:
	case r.isVerdict(in.Data[0]), r.followsMatch(in), r.indexesRule(in), r.keepsMember(in):
		return true
	}
	return r.tendsCache(in)
}

// tendsCache reports whether a decision changes a table that it reads, whose entries hold a flag and a time.
// That is taken for a cache of verdicts, unless the change depends on an answer from outside:
//
//	p.recent[host] = entry{ok: ok, expires: now.Add(ttl)}
func (r *run) tendsCache(in *Install) bool {
	if in.Cell == nil || in.Cell.Symbol == nil || !expires(in.Cell.Read.Value.Type.Innermost()) {
		return false
	}
	stack := valueflow.Stack(in.At)
	i := slices.IndexFunc(stack, func(ref valueflow.Ref) bool {
		return slices.Contains(in.Cell.Decisions, r.enforcement.DecisionOf(ref.Value.Func()))
	})
	return i >= 0 && !slices.ContainsFunc(stack[i:], func(ref valueflow.Ref) bool {
		return slices.ContainsFunc(guardsOf(ref.Value), func(e program.Edge) bool { return r.enforcement.IsAnswerFromOutside(ref.With(e.From.Condition())) })
	})
}

// expires reports whether an entry holds an outcome and a time.
func expires(entry *program.Type) bool {
	isTime := func(f *program.Symbol) bool { return f.Type.Is("time", "Time") }
	isFlag := func(f *program.Symbol) bool { return f.Type.Kind == ir.Bool }
	return slices.ContainsFunc(entry.Fields, isTime) && slices.ContainsFunc(entry.Fields, isFlag)
}

// keepsMember reports whether all that a change brings to a list of what is allowed has just been found in it:
//
//	if slices.Contains(p.hosts, host) { p.hosts = []string{host} }
func (r *run) keepsMember(in *Install) bool {
	if in.Cell == nil || in.Cell.Polarity != policy.Allows {
		return false
	}
	return slices.ContainsFunc(guardsOf(in.At.Value), func(edge program.Edge) bool {
		search := edge.From.Condition()
		row := r.Row(search, nil, model.Search)
		if row == nil || !edge.True {
			return false
		}
		if list := r.PlaceOf(search.Operand(row.Subject)).Path.LastField(); list == nil || list.Head != in.Cell.Symbol {
			return false
		}
		found := r.ContentOf(in.At.With(search.Operand(row.Key))).Inputs
		isNew := func(s *valueflow.Step) bool {
			return !slices.ContainsFunc(found, func(member *valueflow.Step) bool { return member.Value == s.Value })
		}
		brought := r.brought(in.Data).leaves
		return len(brought) > 0 && !slices.ContainsFunc(brought, isNew)
	})
}

// isVerdict reports whether a value is the outcome of a check.
func (r *run) isVerdict(value valueflow.Ref) bool {
	if value.Value.Plain().Type.Kind == ir.Pointer {
		return false
	}
	// A call through an interface may ask a person, unless every implementation leads to a decision.
	decidesNothing := func(fn *program.Func) bool { return !r.enforcement.LeadsToDecision(fn) }
	asksOthers := func(s *valueflow.Step) bool {
		return s.Site().Op == ir.Invoke && slices.ContainsFunc(s.Site().Callees(), decidesNothing)
	}
	q := valueflow.Query{Visit: func(s *valueflow.Step) bool {
		isWholeReference := s.Value.Type.IsReference() && s.Path == nil
		return !isWholeReference && !asksOthers(s)
	}}
	return r.Find(q, value, func(s *valueflow.Step) bool {
		if s.Value.Type.IsReference() || asksOthers(s) {
			return false
		}
		return r.isOutcomeOfCheck(s)
	}) != nil
}

// isOutcomeOfCheck reports whether a step is a decision's check, or the result of a call of a decision.
func (r *Finder) isOutcomeOfCheck(s *valueflow.Step) bool {
	return r.enforcement.IsCheck(s.Value) || r.enforcement.CallsDecision(s.Site())
}

// followsMatch reports whether a decision adds to a table that it reads only what another table has just allowed:
//
//	if p.seen[host] || p.matches(host) { p.seen[host] = true }
func (r *run) followsMatch(in *Install) bool {
	return slices.ContainsFunc(valueflow.Stack(in.At), func(ref valueflow.Ref) bool {
		d := r.enforcement.DecisionOf(ref.Value.Func())
		if d == nil || in.Cell == nil || !slices.Contains(in.Cell.Decisions, d) {
			return false
		}
		return r.isAllowedAt(ref, d, in.Grant)
	})
}

// marksAllowed reports whether the entry point is a literal that a decision makes only for what it has allowed, as for the socket of a dial.
func (r *run) marksAllowed() bool {
	for fn := r.entry.Func; fn.Parent != nil && len(fn.Makers) == 1; fn = fn.Parent {
		maker := valueflow.Ref{Value: fn.Makers[0]}
		if d := r.enforcement.DecisionOf(fn.Parent); d != nil {
			return r.isAllowedAt(maker, d, nil)
		}
	}
	return false
}

// isAllowedAt reports whether every path to an instruction of d has had a hit in an allowlist, for some of
// the grant if one is given, and no later branch on an answer from outside.
func (r *run) isAllowedAt(ref valueflow.Ref, d *policy.Decision, grant *Content) bool {
	allows := func(e program.Edge) bool { return r.allowsOn(e, ref.Frame, d, grant) }
	for _, edge := range guardsOf(ref.Value) {
		if r.enforcement.IsAnswerFromOutside(ref.With(edge.From.Condition())) {
			return false
		}
		if allows(edge) {
			return true
		}
	}
	b := ref.Value.Block
	return len(b.Preds) > 1 && !slices.ContainsFunc(b.Preds, func(p *program.Block) bool {
		return p.Condition() == nil || !allows(program.Edge{From: p, True: p.Succs[0] == b})
	})
}

func (r *run) allowsOn(edge program.Edge, f *program.Frame, d *policy.Decision, grant *Content) bool {
	taken := policy.Allows
	if !edge.True {
		taken = policy.Denies
	}
	missRefuses := r.enforcement.Refusal(edge.Other().To()) != nil
	q := valueflow.Query{Derive: true, Control: true, Share: true, Limit: nearestTests, Visit: policy.CarriesVerdict}
	return r.Find(q, valueflow.Ref{Value: edge.From.Condition(), Frame: f}, func(s *valueflow.Step) bool {
		var subject *program.Value
		if test, _ := r.enforcement.TestAt(s.Ref); missRefuses && test.Table != nil {
			subject = test.Key
		}
		for _, check := range d.Checks {
			if check.Match.Value == s.Value && check.Polarity == policy.Allows && check.Rules.Value != nil {
				subject = check.Subject.Value
			}
		}
		if subject == nil || r.enforcement.PolarityAt(s, taken) != policy.Allows {
			return false
		}
		judged := r.ContentOf(s.With(subject))
		return grant == nil || len(judged.Subject()) == 0 || judged.Shares(grant)
	}) != nil
}

// indexesRule reports whether a change files a rule that the runtime holds under a key that this very rule matches:
//
//	if strings.HasSuffix(host, w.suffix) { p.exact[host] = w.ports }
func (r *run) indexesRule(in *Install) bool {
	entry := r.entryOf(in.Data[0].Value)
	if len(in.Keys) == 0 || entry == nil || len(r.ContentOf(in.Data...).Inputs) > 0 {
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
	switch v.Op {
	case ir.Index, ir.Element:
		return v
	case ir.Alloc:
		if v.Block.Loop() != nil {
			return v
		}
	}
	return nil
}
