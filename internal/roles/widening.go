package roles

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/roles/words"
)

// classify works out whether a change to policy may let more through. Polarity is that of an entry in what is changed.
func (r *Roles) classify(in *Install, c change, sense policy.Polarity) {
	switch {
	case c.removes:
		// Without its rules a tool is free, if all rules deny.
		frees := sense == policy.Unknown && in.Cell != nil && in.Cell.Holder && r.hasSense(policy.Denies) && !r.hasSense(policy.Allows)
		in.Verb, in.Widens = "removes from", sense == policy.Denies || frees
	case in.Cell != nil && in.Cell.Switch:
		in.Verb, in.Widens = "sets", r.relaxes(in.Cell, r.Argument(in.Data[0]).Value)
	case c.value == nil:
		in.Verb, in.Widens, in.Replaces = "replaces", true, true
	case !c.inserts && c.target.Op != ir.Index || holdsRules(c.value.Type) && c.key != nil:
		r.classifyAssignment(in, c, sense)
	default:
		in.Verb = "adds to"
		value := r.Argument(in.Data[0]).Value.Plain()
		switch {
		case value.Op == ir.Const && r.MeansRefusal(value):
			sense = policy.Denies
		case value.Op == ir.Const && value.Type.Kind != ir.Struct && value.IsZero():
			sense = -sense
			in.Widens = sense == policy.Allows
			return
		}
		in.Widens = sense != policy.Denies
	}
	if in.Widens && r.remembersVerdict(in) {
		in.Widens = false
	}
}

func holdsRules(t *program.Type) bool {
	t = t.Deref()
	return t.Kind == ir.Map || t.Kind == ir.Slice || t.Kind == ir.Struct && len(t.Fields) > 0
}

func (r *Roles) hasSense(sense policy.Polarity) bool {
	return slices.ContainsFunc(r.Policy.Cells, func(c *policy.Cell) bool { return c.Polarity == sense && !c.Switch })
}

// relaxes reports whether setting a switch to value may turn enforcement down.
func (r *Roles) relaxes(cell *policy.Cell, value *program.Value) bool {
	if value.Op != ir.Const {
		return true
	}
	if value.Type.Kind != ir.Bool {
		text := value.Name() + " " + value.Text()
		return !words.Enforcing.In(text) && !words.Denying.In(text) && (words.Relaxing.In(text) || words.Allowing.In(text))
	}
	sense := cell.Polarity
	if name := cell.Symbol.Base(); sense == policy.Unknown && words.Relaxing.In(name) {
		sense = policy.Allows
	} else if sense == policy.Unknown && words.Enforcing.In(name) {
		sense = policy.Denies
	}
	return sense == policy.Allows && !value.IsZero() || sense == policy.Denies && value.IsZero()
}

// classifyAssignment compares a new set of rules with the old: it may keep them, and it may bring others.
func (r *Roles) classifyAssignment(in *Install, c change, sense policy.Polarity) {
	content := r.ContentOf(in.Data...)
	brought := slices.DeleteFunc(slices.Concat(content.Inputs, content.Ambient, content.Constants), func(s *valueflow.Step) bool {
		isSetting := s.Value.Op == ir.Const && (s.Value.Type.Kind != ir.String || s.Passes(func(s *valueflow.Step) bool { return s.Via == valueflow.Computed }))
		return isSetting || s.Passes(r.onlySelects)
	})
	keeps := len(content.Policy) > 0
	value := c.value.Plain()
	appends := value.IsBuiltin("append") && r.PlaceOf(value.Args[0]).Path.LastField() != nil &&
		slices.ContainsFunc(content.Policy, func(s *valueflow.Step) bool { return s.Frame == in.At.Frame && s.Value.Block == c.value.Block })
	in.Verb, in.Replaces, in.isKeyed = "replaces", !appends, c.key != nil && !keeps
	if keeps && len(brought) > 0 {
		in.Verb = "adds to"
	}

	switch {
	case len(brought) == 0 && keeps:
		// A rollback puts back the very same memory; anything else is a part of the old rules.
		restores := !slices.ContainsFunc(content.Policy, func(s *valueflow.Step) bool { return s.Changed }) && value.Op != ir.Call && !r.dropsEntries(in.Data[0])
		in.Verb, in.Widens = "removes from", sense == policy.Denies && !restores
		if dropped := r.droppedFrom(in.Data[0]); dropped != nil {
			in.Widens = dropped.Polarity == policy.Denies
		}
	case len(brought) == 0:
		in.Widens = sense == policy.Denies && !initializes(in.At.Value)
	case keeps:
		in.Widens = slices.ContainsFunc(brought, func(s *valueflow.Step) bool { return r.senseOfBrought(s, sense) != policy.Denies })
	default:
		in.Widens = true
	}
}

// onlySelects reports whether a step picks among the old rules and adds nothing to them.
func (r *Roles) onlySelects(s *valueflow.Step) bool {
	if s.Via == valueflow.Selects {
		table, _ := r.TestAt(s.From.Ref)
		return table.Table != nil && len(r.ContentOf(s.From.With(table.Table)).Policy) > 0
	}
	return false
}

// dropsEntries reports whether a value is put together anew, so that it may lack entries of its source.
func (r *Roles) dropsEntries(value valueflow.Ref) bool {
	return slices.ContainsFunc(r.LocalOrigins(value), func(o *valueflow.Step) bool { return o.Value.Op == ir.Alloc || o.Value.Op == ir.Call })
}

// droppedFrom returns the policy field of a new policy value that its builder deletes from.
func (r *Roles) droppedFrom(value valueflow.Ref) *policy.Cell {
	for _, ref := range valueflow.Stack(value) {
		for _, v := range ref.Value.Func().Values {
			if v.IsBuiltin("delete") {
				if last := r.PlaceOf(v.Args[0]).Path.LastField(); last != nil {
					return r.Policy.Cell(last.Head)
				}
			}
		}
	}
	return nil
}

// senseOfBrought returns the sense of the field of the new policy that an input goes into.
func (r *Roles) senseOfBrought(leaf *valueflow.Step, outer policy.Polarity) policy.Polarity {
	for _, s := range leaf.Chain() {
		if s.IsFieldStore() {
			if cell := r.Policy.Cell(s.Write.Path.LastField().Head); cell != nil && !cell.Holder && cell.Polarity != policy.Unknown {
				return cell.Polarity
			}
		}
	}
	return outer
}

// initializes reports whether a store runs only when what it replaces is nil or absent.
func initializes(store *program.Value) bool {
	return slices.ContainsFunc(store.Block.Controls(), func(e program.Edge) bool {
		cond := e.From.Condition()
		return cond.Op == ir.Binary && cond.Args[1].IsZero() || cond.Op == ir.Extract
	})
}

// remembersVerdict reports whether a change only caches what the rules have just said.
func (r *Roles) remembersVerdict(in *Install) bool {
	if len(in.Data) > 0 && (in.Data[0].Value.Type.Kind == ir.Bool || in.Data[0].Value.Plain().Type.Kind != ir.Pointer) && r.isVerdict(in.Data[0]) {
		return true
	}
	for _, ref := range valueflow.Stack(in.At) {
		d := r.DecisionOf(ref.Value.Func())
		if d == nil || len(d.Checks) < 2 {
			continue
		}
		// The store sits where a hit in the cache and a hit in the rules both lead.
		hits := 0
		for _, check := range d.Checks {
			if check.Guard.From != nil && check.Polarity == policy.Allows && check.Guard.Other().To() == ref.Value.Block {
				hits++
			}
		}
		if hits >= 2 {
			return true
		}
	}
	return false
}

func (r *Roles) isVerdict(value valueflow.Ref) bool {
	return r.Find(valueflow.Query{Visit: func(s *valueflow.Step) bool { return !s.Value.Type.IsReference() || s.Path != nil }}, value, func(s *valueflow.Step) bool {
		return r.IsCheck(s.Value) || !s.Value.Type.IsReference() && r.CallsDecision(s.Site())
	}) != nil
}
