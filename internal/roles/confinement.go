package roles

import (
	"path"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/declared"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/roles/tool"
	"github.com/policylint/policylint/internal/roles/words"
	"github.com/policylint/policylint/internal/rule/finding"
)

var confiningEffects = []model.Effect{
	model.Restrict, model.RestrictThread, model.Reply, model.Continue, model.Isolate,
	model.Apply, model.QueueAdd, model.RuleAdd, model.Attach, model.Guest, model.HostFunction, model.Symbol,
}

// findConfinement looks for a sign that the program confines something. It
// reads each instruction once and follows nothing, so ordinary code is nearly free.
func findConfinement(p *program.Program, declared declared.Roles) (sign finding.Step, found bool) {
	for v := range p.Values() {
		if why := confiningUse(p, v, declared); why != "" {
			if v.Op == ir.Const {
				v = v.Users()[0]
			}
			return finding.Step{Pos: v.Pos(), Message: why}, true
		}
	}
	if sign, found = findNamed(p); found {
		return sign, true
	}
	for _, fn := range p.Funcs {
		if declared.GivesAny(fn.Symbol) {
			return finding.Step{Pos: fn.Pos(), Message: fn.String() + " has a declared role"}, true
		}
	}
	for _, pkg := range p.Packages {
		for _, directive := range pkg.Directives {
			if !directive.Negated {
				return finding.Step{Pos: pkg.Position(directive.Pos), Message: "a role is declared"}, true
			}
		}
	}
	return finding.Step{}, false
}

// funcsPerName is how many functions of its package one name speaks for. In a package
// of thousands, a stray "egress" is as likely to be about a queue as about a sandbox.
const funcsPerName = 150

// findNamed looks for an extension point, or for names that speak of confinement.
func findNamed(p *program.Program) (sign finding.Step, found bool) {
	signs, size := map[*program.Package][]finding.Step{}, map[*program.Package]int{}
	note := func(s *program.Symbol) {
		if words.Confines(s.Base()) {
			signs[s.Pkg] = append(signs[s.Pkg], finding.Step{Pos: s.Pos, Message: s.String() + " is named for confinement"})
		}
	}
	for _, t := range p.Types {
		if tool.IsExtensionPoint(t) {
			return finding.Step{Pos: t.Symbol.Pos, Message: t.Name() + " is an extension point"}, true
		}
		for _, s := range append([]*program.Symbol{t.Symbol}, t.Fields...) {
			note(s)
		}
	}
	for _, fn := range p.Funcs {
		if fn.Pos().Line == 0 || fn.Parent != nil {
			continue
		}
		if size[fn.Pkg]++; size[fn.Pkg] == 1 && words.Confines(fn.Pkg.Name) {
			return finding.Step{Pos: fn.Pos(), Message: "package " + fn.Pkg.Name + " is named for confinement"}, true
		}
		note(fn.Symbol)
	}
	for _, pkg := range p.Packages {
		if named := signs[pkg]; len(named) > 0 && len(named)*funcsPerName >= size[pkg] {
			return named[0], true
		}
	}
	return finding.Step{}, false
}

func confiningUse(p *program.Program, v *program.Value, declared declared.Roles) string {
	switch {
	case declared.GivesAny(v.Symbol):
		return v.Symbol.String() + " has a declared role"
	case v.Op == ir.Field && v.Symbol.Row(model.Isolate) != nil:
		return "a child is started with " + v.Symbol.String()
	case v.Op == ir.Field && v.Symbol.Row(model.Environment) != nil && tool.MentionsProxy(v.Func()):
		return "a child is started behind a proxy"
	case v.Op == ir.Const && strings.HasPrefix(v.Text(), "HTTP/1.") && strings.Contains(strings.ToLower(v.Text()), "200 connection established"):
		return "the program is a forward proxy: it opens CONNECT tunnels"
	case !v.IsCall():
	case p.Row(v, nil, confiningEffects...) != nil:
		return "the program calls " + v.Symbol.String()
	case v.Op == ir.Call && len(v.Args) > 1 && v.Args[0].Op == ir.Const && install.IsFirewallProgram(v.Args[0].Text()):
		return "the program runs " + v.Args[0].Text()
	case p.Row(v, nil, model.Command) != nil:
		name := v.Operand(v.Symbol.Row(model.Command).Subject).Plain()
		if name.Op == ir.Const && (install.IsFirewallProgram(name.Text()) || sandboxPrograms.In(path.Base(name.Text()))) {
			return "the program runs " + name.Text()
		}
	}
	return ""
}

// sandboxPrograms are the programs that run another one confined.
var sandboxPrograms = words.Of("bwrap bubblewrap nsjail firejail runsc firecracker sandbox unshare minijail")
