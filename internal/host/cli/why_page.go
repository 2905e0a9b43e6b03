package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/report"
	"github.com/policylint/policylint/internal/rule/why"
)

// A whyPage is the text of an answer.
type whyPage struct {
	bytes.Buffer
	*session
	result *driver.Result
}

// listedFacts is how many facts of one role, or unmodelled calls, are spelled out.
const listedFacts = 5

func (w *whyPage) line(format string, args ...any) {
	fmt.Fprintln(w, report.Printable(strings.TrimRight(fmt.Sprintf(format, args...), " ")))
}

// at returns a position in parentheses, or "" for none.
func (w *whyPage) at(pos ir.Position) string {
	if pos.Line == 0 {
		return ""
	}
	return fmt.Sprintf("(%s:%d)", relative(w.request.Dir, w.result.Path(pos)), pos.Line)
}

func (w *whyPage) write(p *linkedProgram, at *why.Place, a *why.Answer, issues []issue) {
	w.line("%s %s, in the program %s", at.Symbol, w.at(at.Pos), p.pkgs[len(p.pkgs)-1].Path)
	w.facts(a.Facts)
	w.unmodelled(a.Unmodelled)
	w.findings(issues)
	if a.IsFound {
		w.leads("Other rules that could apply were stopped by:", a.Leads)
	} else {
		w.leads("Stopped by, for each rule that could apply, the likeliest first:", a.Leads)
	}
}

func (w *whyPage) facts(facts []why.Fact) {
	w.line("")
	w.line("Roles:")
	seen := make(map[string]int)
	for _, f := range facts {
		seen[f.Role]++
		if seen[f.Role] == listedFacts+1 {
			w.line("  %-12s and more", f.Role)
		}
		if seen[f.Role] > listedFacts {
			continue
		}
		w.line("  %-12s %s: %s %s", f.Role, f.Level, f.Text, w.at(f.Pos))
		for _, text := range f.For {
			w.line("  %-12s   for: %s", "", text)
		}
		for _, text := range f.Against {
			w.line("  %-12s   against: %s", "", text)
		}
	}
}

func (w *whyPage) unmodelled(calls []why.Call) {
	if len(calls) == 0 {
		return
	}
	w.line("")
	w.line("Unmodelled calls on the way, which are taken to keep and change nothing:")
	for _, c := range calls[:min(len(calls), listedFacts)] {
		w.line("  %s.%s %s", c.Package, c.Name, w.at(c.Pos))
	}
	if more := len(calls) - listedFacts; more > 0 {
		w.line("  and %d more", more)
	}
}

var hiddenBy = map[cause]string{
	byDisable:    "hidden by disable",
	byExclude:    "hidden by exclude",
	byGenerated:  "hidden without -generated",
	bySeverity:   "hidden by severity",
	byConfidence: "hidden without -confidence low",
}

func (w *whyPage) findings(issues []issue) {
	w.line("")
	if len(issues) == 0 {
		w.line("Findings: none.")
		return
	}
	w.line("Findings:")
	for _, i := range issues {
		w.line("  %s %s", report.OneLine(i.Severity, i.Confidence, i.Message, i.Rule), w.at(i.Pos))
		if i.reason != "" {
			w.line("    suppressed: %s", i.reason)
		} else if i.hidden != byNothing {
			w.line("    %s", hiddenBy[i.hidden])
		}
	}
}

func (w *whyPage) leads(heading string, leads []why.Lead) {
	if len(leads) == 0 {
		return
	}
	w.line("")
	w.line("%s", heading)
	for _, l := range leads {
		w.line("  %s: %s %s", cmp.Or(strings.Join(l.Rules, ", "), "any rule"), l.Text, w.at(l.Pos))
	}
}

func (w *whyPage) advice(a why.Advice, unmodelled []why.Call) {
	w.line("")
	for _, d := range a.Declarations {
		w.line("If %s %s, add to its comment %s", d.Symbol.Name(), d.Condition, w.at(d.Pos))
		w.line("  //policylint:%s", d.Role)
		w.line("or to .policylint.yml")
		w.line("  roles: {%s: [%s]}", d.Role, d.Symbol)
	}
	if a.NeedsStrict {
		w.line("Run with -strict.")
	}
	if len(a.Gained) > 0 {
		w.line("A trial run with that reports:")
	}
	for _, f := range a.Gained[:min(len(a.Gained), listedFacts)] {
		w.line("  %s %s", report.OneLine(f.Severity, f.Confidence, f.Message, f.Rule), w.at(f.Pos))
	}
	if len(a.Gained) > 0 {
		return
	}
	if w.result.Partial {
		w.line("No declared role gives a finding in these packages. A flaw may need the rest of the module: ask again with ./... from its root.")
	} else {
		w.line("No declared role gives a finding here. If there is a flaw, what stopped its rule is a blind spot.")
	}
	for _, d := range a.Tried {
		w.line("  tried: //policylint:%s on %s %s", d.Role, d.Symbol.Name(), w.at(d.Pos))
	}
	if a.Unfinished != nil {
		reason, _, _ := strings.Cut(a.Unfinished.Error(), "\n")
		w.line("Some of these trials did not finish, so one of the roles may yet help: %s", reason)
	}
	w.models(unmodelled)
}

// models gives the rows that may be true of the nearest call of a dependency.
func (w *whyPage) models(calls []why.Call) {
	for _, c := range calls {
		if len(c.Rows) == 0 {
			continue
		}
		w.line("A model may close it. Keep the row that is true of %s, and list the file under \"models\" in the config:", c.Name)
		w.line("  version: 1")
		w.line("  models:")
		for _, row := range c.Rows {
			w.line("    - {packages: [%s], symbols: [%s], %s} # %s", c.Package, c.Name, row.Says, row.If)
		}
		return
	}
}
