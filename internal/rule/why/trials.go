package why

import (
	"cmp"
	"maps"
	"slices"

	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// Advice is the outcome of the trial runs.
type Advice struct {
	Declarations []Declaration     // what gives Gained
	NeedsStrict  bool              // -strict gives it instead
	Gained       []finding.Finding // nil if nothing that was tried gives a finding
	Tried        []Declaration     // in vain
	Unfinished   error             // why some trial was incomplete
}

// A Runner runs the rules on the program with some options.
type Runner func(check.Options) (check.Result, error)

// Advise looks for the fewest guesses that give a confident finding at the place. Each trial calls run.
func (a *Answer) Advise(run Runner) Advice {
	t := trials{Answer: a, run: run}
	advice := t.search()
	advice.Unfinished = t.unfinished
	return advice
}

type trials struct {
	*Answer
	run        Runner
	unfinished error
}

func (t *trials) search() Advice {
	// One wrong guess can hide what the others would show, so each role is also tried alone.
	attempts := [][]Declaration{t.guesses[:t.favoured], t.guesses}
	for _, role := range []string{"decision", "policy", "install", "resume"} {
		others := func(d Declaration) bool { return d.Role != role && d.Role != "entry" }
		if slices.ContainsFunc(t.guesses, func(d Declaration) bool { return d.Role == role }) {
			attempts = append(attempts, slices.DeleteFunc(slices.Clone(t.guesses), others))
		}
	}
	for _, declarations := range slices.CompactFunc(attempts, slices.Equal) {
		if len(declarations) == 0 {
			continue
		}
		if gained := t.gains(with(t.opts, declarations...)); len(gained) > 0 {
			return t.shrink(Advice{Declarations: declarations, Gained: gained})
		}
	}
	if strict := t.opts; !strict.Strict {
		strict.Strict = true
		if gained := t.gains(strict); len(gained) > 0 {
			return Advice{NeedsStrict: true, Gained: gained}
		}
	}
	return Advice{Tried: t.guesses}
}

// shrink drops the declarations that a finding does not need, the least likely first.
// Most often it needs only one, and each trial is a whole run, so they are dropped by halves before they are one by one.
func (t *trials) shrink(a Advice) Advice {
	for size := len(a.Declarations) / 2; size > 0; size /= 2 {
		for end := len(a.Declarations); end > 0 && len(a.Declarations) > size; end -= size {
			fewer := slices.Delete(slices.Clone(a.Declarations), max(end-size, 0), end)
			if gained := t.gains(with(t.opts, fewer...)); len(gained) > 0 {
				a = Advice{Declarations: fewer, Gained: gained}
			}
		}
	}
	return a
}

// gains returns the new and confident findings that a run with opts has at the place.
func (t *trials) gains(opts check.Options) []finding.Finding {
	result, err := t.run(opts)
	t.unfinished = cmp.Or(t.unfinished, err)
	return slices.DeleteFunc(result.Findings, func(f finding.Finding) bool {
		isSame := func(g finding.Finding) bool {
			return g.Pos == f.Pos && g.Rule == f.Rule && g.Confidence == f.Confidence
		}
		return f.Confidence != finding.ConfidenceHigh || !t.at.Touches(f) || slices.ContainsFunc(t.known, isSame)
	})
}

func with(opts check.Options, declarations ...Declaration) check.Options {
	roles := make(map[string][]string)
	maps.Copy(roles, opts.Roles)
	for _, d := range declarations {
		roles[d.Role] = append(slices.Clip(roles[d.Role]), string(d.Symbol))
	}
	opts.Roles = roles
	return opts
}
