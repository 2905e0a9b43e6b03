package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/names"
)

// weigh gives a candidate the case of its best check, and drops the checks that do not hold up on their own, or may only ask a cache.
func (r *Enforcement) weigh(d *Decision) {
	var kept []*Check
	for i, check := range d.Checks {
		c := r.caseOf(check)
		if i == 0 || c.Weight() > d.Case.Weight() {
			d.Case = c
		}
		mayAskCache := c.Level() == evidence.Doubtful && c.Has(evidence.ChangesTable)
		if c.Level() != evidence.Rejected && !mayAskCache {
			kept = append(kept, check)
		}
	}
	switch {
	case r.declared.Withdraws("decision", d.Func.Outermost().Symbol):
		d.Case.Add(evidence.Withdrawn, "the role is withdrawn")
	case r.declared.Gives("decision", d.Func.Symbol):
		d.Case = evidence.Case{}
		d.Case.Add(evidence.Declared, "it is declared a decision")
	case len(kept) > 0:
		d.Checks = kept
	}
}

func (r *Enforcement) caseOf(check *Check) (c evidence.Case) {
	judged := r.subjectOf(check.Subject)
	e := r.effectOf(check, judged)
	// Words of refusal are evidence of an egress decision only if the function's own name does not say that they are about
	// what comes in, as that of rejectInbound does. One name cancels another here, and never a refusal by protocol.
	if e.wording != nil && names.IsInbound(e.wording.Func().Name()) {
		e.wording = nil
	}
	rules := "constants"
	if check.Rules.Value != nil {
		rules = r.Argument(check.Rules).Value.String()
	}
	c.Add(evidence.TestsRules, "it holds %s against %s", r.Argument(check.Subject).Value, rules)
	r.addSubject(&c, check, judged, e)
	addEffect(&c, e, check.rules.isNamedForRules() || r.isNamedForVerdict(check.Decision.Func))
	if check.Rules.Value != nil && check.Rules.Value.Type.In(model.BPFMap) {
		c.Add(evidence.ReadsKernel, "the kernel decides by the same map")
	}
	r.addNames(&c, check)
	r.addDoubts(&c, check, judged)
	r.addTie(&c, check, judged, e)
	return c
}

func (r *Enforcement) addSubject(c *evidence.Case, check *Check, judged *subject, e effect) {
	switch {
	case judged.isIntercepted || r.answersCall(check.Decision.Func):
		c.Add(evidence.JudgesDestination, "that is part of an intercepted call")
	case e.isDialled:
		c.Add(evidence.JudgesDestination, "that is dialled")
	case e.isAddress:
		c.Add(evidence.JudgesDestination, "that is an address")
	case len(judged.addressIn) > 0:
		c.Add(evidence.OnceAnAddress, "some caller, which is not told the outcome, takes that from an address")
		if judged.isNamed {
			c.Add(evidence.NamesDestination, "it is named as a destination")
		}
	case judged.isNamed || check.rules.holdsAddresses:
		c.Add(evidence.NamesDestination, "one of them is named as a destination")
	default:
		c.Add(evidence.NoDestination, "neither shows itself to be a destination")
	}
}

// addEffect adds the evidence of an effect. An outcome that leaves the program weighs less if nothing else shows it to be a verdict.
func addEffect(c *evidence.Case, e effect, isNamed bool) {
	if e.withholds != nil {
		c.Add(evidence.Asymmetry, "%s lets the request through on one outcome only", e.withholds.Func())
		if !e.turnsDown && !e.isRefused() {
			c.Add(evidence.Diverts, "the other outcome is neither a refusal nor an error")
		}
	}
	if e.isDialled && !e.isAddress && e.withholds == nil && e.refusal == nil && !isNamed {
		c.Add(evidence.DialsAnyway, "the dial does not depend on the outcome")
	}
	switch {
	case e.refusal != nil:
		c.Add(evidence.Refuses, "%s refuses on the outcome", e.refusal.Func())
	case e.wording != nil:
		c.Add(evidence.NamesRefusal, "%s speaks of refusal on the outcome", e.wording.Func())
	}
	isShown := isNamed || e.wording != nil || c.Has(evidence.JudgesDestination)
	switch {
	case c.Has(evidence.Asymmetry), c.Has(evidence.Refuses):
	case e.leaves && !isShown:
		c.Add(evidence.AnswersOutside, "the outcome goes to code that is out of sight")
	case e.leaves:
		c.Add(evidence.LeavesProgram, "the outcome goes to code that is out of sight")
	case e.isUnused:
		c.Add(evidence.NeverCalled, "it returns the outcome")
	case e.wording == nil:
		c.Add(evidence.NoEffect, "nothing is refused or withheld on the outcome")
	}
}

func (r *Enforcement) addNames(c *evidence.Case, check *Check) {
	if check.rules.isNamedForRules() {
		c.Add(evidence.NamesRules, "the rules are named as such")
	}
	if r.isNamedForVerdict(check.Decision.Func) {
		c.Add(evidence.NamesVerdict, "it is named for a verdict")
	}
}

func (r *Enforcement) addDoubts(c *evidence.Case, check *Check, judged *subject) {
	fn := check.Decision.Func
	if judged.isInbound {
		c.Add(evidence.JudgesCaller, "it asks where the request comes from")
	}
	if !judged.isIntercepted && !r.answersCall(fn) {
		addDestinationDoubts(c, check, judged)
	}
	if check.Rules.Value == nil {
		c.Add(evidence.ConstantRules, "its rules are compiled in")
		return
	}
	if r.editsTable(c, check) || r.fillsOnMiss(check) {
		c.Add(evidence.ChangesTable, "it changes that table itself")
	}
	if r.comparesAlike(check) && !c.Has(evidence.Refuses) && !c.Has(evidence.NamesRefusal) {
		c.Add(evidence.ComparesAlike, "it compares one part of two like objects")
	}
	if r.searchesRequests(check) {
		c.Add(evidence.SearchesRequests, "what it searches are other requests")
	}
	if r.inspectsContent(check) {
		c.Add(evidence.InspectsContent, "it holds content against the same rules")
	}
	if r.translates(check) {
		c.Add(evidence.Translates, "what it finds there is judged in its turn")
	}
	if r.routes(check) {
		c.Add(evidence.Routes, "what it finds there is dialled")
	} else if r.fetches(check) {
		c.Add(evidence.Fetches, "it hands on what it finds there")
	}
	if yieldsCollection(fn) && !slices.ContainsFunc(showingRequest, c.Has) {
		c.Add(evidence.Rewrites, "it makes a table, and nothing shows a request")
	}
	runsAtSetUp := r.IsCommand() && len(fn.Callers) > 0 && !r.live.IsLive(check.Site())
	if runsAtSetUp && r.provenanceOf(check.Subject, fn).isStored {
		c.Add(evidence.Validates, "it tests a setting, at set-up")
	}
	if runsAtSetUp && !c.Has(evidence.JudgesDestination) {
		c.Add(evidence.Validates, "no tool runs yet, and only names speak of a destination")
	}
}

// editsTable reports whether a decision writes the table of a check as a cache or an editor does.
// One that refuses may write it too, to remember what the user has answered.
func (r *Enforcement) editsTable(c *evidence.Case, check *Check) bool {
	if r.refuses(c, check.Decision.Func) && !r.isInEditor(check) {
		return false
	}
	return r.changesTable(check)
}

// showingRequest lists the features by which structure, and not a name, shows that a request is judged.
var showingRequest = []evidence.Feature{evidence.JudgesDestination, evidence.Asymmetry, evidence.Refuses}

func yieldsCollection(fn *program.Func) bool {
	return len(fn.Results) > 0 && fn.Results[0].IsCollection()
}

// addDestinationDoubts adds the doubts that do not apply to a decision on an intercepted call.
func addDestinationDoubts(c *evidence.Case, check *Check, judged *subject) {
	if judged.isPath {
		c.Add(evidence.JudgesFile, "that is the path of a file")
	}
	if check.rules.isFixedWords() {
		c.Add(evidence.FixedWords, "the other side is a fixed list of words, with no destination in it")
	}
	if c.Has(evidence.Diverts) && check.Polarity != Allows {
		c.Add(evidence.AnswersItself, "what is not in the table goes on, as with a cache")
	}
}

// comparesAlike reports whether both sides of a check are the same part of objects of one type. A rule and a request are
// assumed to have different types, so such a test asks whether an object is known already, or has changed:
//
//	old.addr == next.addr
//	key(old) == key(next)
func (r *Enforcement) comparesAlike(check *Check) bool {
	if areAlikeCalls(check.Subject.Value, check.Rules.Value) {
		return true
	}
	field := r.PlaceOf(check.Subject.Value).Path.LastField()
	if field == nil || field.Head.Owner == nil {
		return false
	}
	return field == r.PlaceOf(check.Rules.Value).Path.LastField()
}

// areAlikeCalls reports whether two values come from one function, which takes only a struct of the program.
func areAlikeCalls(a, b *program.Value) bool {
	if a.Op != ir.Call || b.Op != ir.Call {
		return false
	}
	if a.Symbol != b.Symbol || len(a.Args) != 1 {
		return false
	}
	t := a.Args[0].Type.Deref()
	return t.Kind == ir.Struct && !t.IsLibrary()
}

// refuses reports whether a case shows, by more than words, that fn turns requests down.
func (r *Enforcement) refuses(c *evidence.Case, fn *program.Func) bool {
	switch {
	case c.Has(evidence.Refuses):
		return true
	case c.Has(evidence.NamesRefusal):
		return c.Has(evidence.JudgesDestination) || c.Has(evidence.NamesRules)
	}
	return c.Has(evidence.Asymmetry) && len(r.actionsOf(fn).failing) > 0
}

func isConnection(v *program.Value) bool { return v.Type.In(model.Connection) }
