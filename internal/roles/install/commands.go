package install

import (
	"cmp"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/text/shell"
)

// mayRunFirewall reports whether the command that start runs may be a firewall's.
func (r *Finder) mayRunFirewall(start *program.Value) bool {
	return slices.ContainsFunc(r.PointsTo(valueflow.Ref{Value: start.Args[0]}), func(l *pointsto.Location) bool {
		return r.namesFirewall(valueflow.Ref{Value: l.Object.Site})
	})
}

// namesFirewall reports whether a call prepares a command that changes a firewall.
func (r *Finder) namesFirewall(command valueflow.Ref) bool { return len(r.syntaxOf(command)) > 0 }

// syntaxOf returns the firewalls that a call may prepare a command for.
func (r *Finder) syntaxOf(command valueflow.Ref) syntax {
	return r.syntaxes.Get(command, func() syntax { return r.findSyntax(command) })
}

func (r *Finder) findSyntax(command valueflow.Ref) (x syntax) {
	row := r.Row(command.Value, nil, model.Command)
	if row == nil {
		return nil
	}
	// What is not passed down the stack is the same in every stack.
	programs := r.Texts(valueflow.Ref{Value: r.Argument(command.With(command.Value.Operand(row.Subject))).Value})
	arguments := command.With(command.Value.Data(row)[0])
	if slices.ContainsFunc(programs, model.IsWrapper) || r.entersContainer(arguments) {
		spelled := r.ruleOf([]valueflow.Ref{arguments})
		programs = slices.Concat(programs, spelled.tokens)
		isLeftOpen := spelled.takesText && !slices.ContainsFunc(programs, isFirewall)
		if command.Frame == nil || isLeftOpen {
			programs = append(programs, r.Words(arguments)...) // any caller may name the firewall
		}
	}
	if script := r.shellScript(command, row); script.Value != nil {
		for _, text := range r.Texts(script) {
			programs = slices.Concat(programs, programsIn(text))
		}
	}
	for _, name := range programs {
		if f := model.FirewallOf(strings.Trim(valueflow.Readable(name), "<>")); f != nil && !slices.Contains(x, f) {
			x = append(x, f)
		}
	}
	return x
}

// entersContainer reports whether some arguments have an engine, whichever it is, run a command in a container that is up.
func (r *Finder) entersContainer(arguments valueflow.Ref) bool {
	return slices.Contains(r.fixedWords(arguments), "exec")
}

// programsIn returns the words of a script that may name a program.
func programsIn(script string) (programs []string) {
	for _, words := range shell.Commands(script) {
		if !model.IsWrapper(words[0]) {
			words = words[:1]
		}
		programs = append(programs, words...)
	}
	return programs
}

// shellScript returns the script of a command "sh -c SCRIPT" that spells it in place. Otherwise the Ref has no Value.
func (r *Finder) shellScript(command valueflow.Ref, row *model.Row) valueflow.Ref {
	args, _ := r.Elements(command.Value.Data(row)[0])
	if len(args) != 2 || args[0].Text() != "-c" {
		return valueflow.Ref{}
	}
	if !shell.IsShell(command.Value.Operand(row.Subject).Text()) || !r.isSpelledInPlace(args[1].Plain()) {
		return valueflow.Ref{}
	}
	return command.With(args[1])
}

// isSpelledInPlace reports whether a text is a constant, a sum or a format.
func (r *Finder) isSpelledInPlace(text *program.Value) bool {
	if text.Op == ir.Const || text.Op == ir.Binary {
		return true
	}
	return r.Row(text, nil, model.Format) != nil
}

// firewallCommand returns the call that prepares the command which start runs, if that is a firewall's.
func (r *run) firewallCommand(start valueflow.Ref) (valueflow.Ref, bool) {
	for _, origin := range r.OriginsBy(valueflow.Query{Ascend: true}, start.Arg(0)) {
		if command := origin.With(origin.Site()); r.namesFirewall(command) {
			return command, true
		}
	}
	return valueflow.Ref{}, false
}

// inputsOf returns the arguments or the script of a command, and then what it is given to read.
func (r *Finder) inputsOf(command valueflow.Ref, row *model.Row) []valueflow.Ref {
	inputs := []valueflow.Ref{cmp.Or(r.shellScript(command, row), command.With(command.Value.Data(row)[0]))}
	for _, w := range r.WritesTo(command.Value) {
		if w.Value != nil && w.Path != nil && w.Path.Head.Is("os/exec", "Cmd.Stdin") {
			inputs = append(inputs, command.With(w.Value))
		}
	}
	return inputs
}

func (r *run) classifyCommand(in *Install) *Install {
	command, ok := r.firewallCommand(in.At)
	if !ok {
		return nil
	}
	row := command.Value.Symbol.Row(model.Command)
	in.Data = r.inputsOf(command, row)
	x := r.syntaxOf(command)
	if r.isDryRun(command, row, x) {
		return nil
	}
	options, u := r.ruleOf(in.Data[:1]), x.read(r.ruleOf(in.Data))
	in.rule = u
	declaresChain := u.spells("table", "chain") && u.spells("add", "{")
	in.builds = declaresChain || x.asks(options, toMake)
	switch {
	case len(in.Data) == 1 && u.addsEmptyObject():
	case x.asks(options, toAdd):
		r.classifyRule(in, u, adding)
	case x.asks(options, toRead):
		return nil
	case x.asks(options, toMake):
	case x.asks(options, toRunScript), len(in.Data) > 1:
		r.classifyScript(in, x, u)
	case x.asks(options, toEnable) && u.lacksAction:
		return nil
	default:
		does := x.actionOf(options)
		if r.classifyRule(in, u, does); does == adding && !u.has(policy.Allows) {
			in.Level = evidence.Doubtful // the command line is out of sight
		}
	}
	// Rules that also drop, put into a container that is up, may well be its first.
	if in.Extends && u.has(policy.Denies) && r.entersContainer(in.Data[0]) {
		in.Level = evidence.Doubtful
	}
	return in
}

// addsEmptyObject reports whether an nft command only makes a table, a chain or a set, with no verdict or entry in it.
func (u rule) addsEmptyObject() bool {
	if u.says("rule", "element", "elements", "accept", "drop", "reject") {
		return false
	}
	return u.spells("add") && u.spells("table", "chain", "set")
}

// classifyScript judges a command that reads many changes from its input.
func (r *run) classifyScript(in *Install, x syntax, script rule) {
	does := x.actionOf(script)
	declaresRules := script.spells("{") && !script.spells("element")
	if declaresRules || x.asks(script, toAdd) {
		in.Replaces, does = does == flushing, adding
	}
	r.classifyRule(in, script, does)
}
