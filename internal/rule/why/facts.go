package why

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/policy"
)

// The levels of a fact that is not weighed.
const (
	yes = "yes"
	no  = "no"
)

var certain = evidence.Certain.String()

// weighed adds a fact with the evidence for and against it.
func (x *explainer) weighed(role string, at ir.Position, what string, c evidence.Case) {
	f := Fact{Role: role, Level: c.Level().String(), Pos: at, Text: what}
	for _, item := range c.Items {
		if (evidence.Case{Items: []evidence.Item{item}}).Weight() < 0 {
			f.Against = append(f.Against, item.Text)
		} else {
			f.For = append(f.For, item.Text)
		}
	}
	x.Facts = append(x.Facts, f)
}

func (x *explainer) confinement() {
	if x.isConfined {
		x.add("confinement", yes, x.Confinement.Pos, "%s", x.Confinement.Message)
	} else {
		x.add("confinement", no, ir.Position{}, "nothing shows that the program confines a tool; what follows assumes that it does")
	}
}

func (x *explainer) decision() {
	for _, d := range x.Candidates {
		if x.holds(d.Func) {
			x.weighed("decision", d.Func.Pos(), d.Func.String(), d.Case)
		}
	}
	if x.has("decision", certain, evidence.Doubtful.String(), evidence.Rejected.String()) {
		return
	}
	if d := x.candidatesIn(functionsOf(x.below)); len(d) > 0 {
		x.add("decision", no, ir.Position{}, "it makes no check itself, but calls %s", d[0].Func)
		x.weighed("decision", d[0].Func.Pos(), d[0].Func.String(), d[0].Case)
	} else if d := x.candidatesIn(x.ascend()); len(d) > 0 {
		x.add("decision", no, ir.Position{}, "it makes no check itself, but is called from %s", d[0].Func)
		x.weighed("decision", d[0].Func.Pos(), d[0].Func.String(), d[0].Case)
	} else {
		x.add("decision", no, ir.Position{}, "it is not seen to test a destination or an intercepted call against stored rules")
	}
}

// candidatesIn returns the candidates among some functions, in their order.
func (x *explainer) candidatesIn(funcs []*program.Func) (found []*policy.Decision) {
	byFunc := map[*program.Func]*policy.Decision{}
	for _, d := range x.Candidates {
		byFunc[d.Func] = d
	}
	for _, fn := range funcs {
		if d := byFunc[fn]; d != nil && !slices.Contains(found, d) {
			found = append(found, d)
		}
	}
	return found
}

func functionsOf(values []*program.Value) (funcs []*program.Func) {
	for _, v := range values {
		funcs = append(funcs, v.Func())
	}
	return slices.Compact(funcs)
}

// policy says which of the fields and variables at the place are policy.
func (x *explainer) policy() {
	var others []string
	for _, symbol := range slices.Concat(cellsRead(x.focus), x.written) {
		if cell := x.Policy.Cell(symbol); cell != nil {
			x.cell(cell)
		} else if !slices.Contains(others, symbol.String()) {
			others = append(others, symbol.String())
		}
	}
	if len(others) > 0 {
		x.add("policy", no, ir.Position{}, "no decision reads %s", few(others))
	}
	for _, h := range x.holders {
		x.add("policy", no, h.field.Pos, "%s, which %s writes, only leads to %s", h.field, h.writer, h.rules)
	}
}

func (x *explainer) cell(c *policy.Cell) {
	var readers []string
	for _, d := range c.Decisions {
		readers = append(readers, d.Func.String())
	}
	switch {
	case len(readers) == 0:
		x.add("policy", certain, c.Symbol.Pos, "%s is declared to be policy", c)
	case c.Cache:
		x.add("policy", c.Level().String(), c.Symbol.Pos, "%s only remembers the verdicts of %s, so a write to it is no grant", c, few(readers))
	default:
		x.add("policy", c.Level().String(), c.Symbol.Pos, "%s is read by %s", c, few(readers))
	}
}

// data explains a type, a field or a variable.
func (x *explainer) data() {
	cells := []*program.Symbol{x.symbol}
	if t := x.symbol.Type; t != nil && t.Symbol == x.symbol {
		cells = t.Fields
	}
	for _, symbol := range cells {
		if cell := x.Policy.Cell(symbol); cell != nil {
			x.cell(cell)
			continue
		}
		x.add("policy", no, symbol.Pos, "no decision reads %s", symbol)
		for _, d := range x.candidatesIn(x.users(symbol)) {
			x.weighed("decision", d.Func.Pos(), d.Func.String(), d.Case)
		}
	}
	for _, e := range x.Escalations() {
		for _, in := range e.Installs {
			if in.Cell != nil && slices.Contains(cells, in.Cell.Symbol) {
				x.widening(e.Entry, in, len(e.Records[in]) > 0)
			}
		}
	}
	for _, b := range x.Boundaries {
		if b.At.IsCall() && len(b.At.Args) > 0 && b.At.Args[0].Type.Symbol == x.symbol {
			x.weighed("tool", b.At.Pos(), b.Tool, b.Evidence)
		}
	}
	x.written = cells
}

func (x *explainer) tools() {
	for _, child := range slices.Concat(x.Children, x.Helpers) {
		if x.holds(child.Start.Func()) {
			x.weighed("tool", child.Start.Pos(), "the child of "+child.Start.Func().String(), child.Evidence)
		}
	}
	for _, b := range x.Boundaries {
		if x.holds(b.At.Func()) {
			x.weighed("tool", b.At.Pos(), b.Tool, b.Evidence)
		}
	}
	if len(x.Children)+len(x.Boundaries)+len(x.GuestCalls)+len(x.Replies) == 0 {
		x.add("tool", no, ir.Position{}, "nothing in the program is shown to call or start one")
	}
}

// entries returns the entry points that may run the place, nearest first.
func (x *explainer) entries() (entries []*live.Entry) {
	for _, fn := range x.ascend() {
		entries = append(entries, x.EntriesOf(fn)...)
	}
	return entries
}

func (x *explainer) liveness() {
	if entries := x.entries(); len(entries) > 0 && slices.ContainsFunc(x.focus, x.IsLive) {
		x.weighed("live", entries[0].Pos(), "from "+entries[0].Func.String(), entries[0].Evidence)
	} else if x.RunsAtStart(x.fn) {
		x.add("live", no, ir.Position{}, "it runs at start-up, and no handler, event loop or kept callback reaches it")
	} else {
		x.add("live", no, ir.Position{}, "no handler, event loop or kept callback reaches it, so it counts as set-up")
	}
}

// installs says what is made of each change to policy at or below the place.
func (x *explainer) installs() {
	isHere := func(in *install.Install) bool { return x.mayRun(in.At, nil) }
	x.judged = map[*program.Value]bool{}
	for _, e := range x.Escalations() {
		for _, in := range e.Installs {
			if isHere(in) {
				x.judged[in.At.Value] = true
				x.widening(e.Entry, in, len(e.Records[in]) > 0)
			}
			for _, op := range e.Records[in] {
				if isHere(in) || x.holds(op.At.Value.Func()) {
					x.add("ledger", yes, op.At.Value.Pos(), "%s %s", op.At.Value.Func(), op.Kind)
				}
			}
		}
	}
	for _, entry := range x.entries() {
		for _, in := range x.Installer.InstallsOf(entry) {
			if !isHere(in) || x.judged[in.At.Value] {
				continue
			}
			why := "only narrows it, or comes before any tool that it concerns runs"
			x.judged[in.At.Value] = true
			if in.Widens {
				why = "is rejected, only stacks a filter, or is judged only with -strict"
			}
			x.narrowing = append(x.narrowing, in.At.Value.Func().Outermost())
			x.add("install", no, in.At.Value.Pos(), "%s changes %s, but that %s", in.At.Value.Func(), in.Target, why)
		}
	}
}

func (x *explainer) widening(e *live.Entry, in *install.Install, isRecorded bool) {
	record := "no record"
	if isRecorded {
		record = "a record"
	}
	x.add("install", min(in.Level, e.Evidence.Level()).String(), in.At.Value.Pos(), "%s %s %s, from %s, with %s", in.At.Value.Func(), in.Verb, in.Target, e.Func, record)
}

// few spells out the first of some names.
func few(names []string) string {
	const shown = 4
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + " and others"
	}
	return strings.Join(names, ", ")
}
