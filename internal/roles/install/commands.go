package install

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/policy"
)

var (
	wrappers     = strings.Fields("sudo nsenter ip")
	shells       = strings.Fields("sh bash")
	commandWords = strings.Fields("flush destroy delete ruleset table chain inet ip ip6 filter")
)

// A syntax tells what a command line does, by the words of the firewalls that may be given it.
type syntax []*model.Firewall

// asks reports whether a rule has a word that one of the firewalls lists under some action.
func (x syntax) asks(u rule, actions ...func(*model.Firewall) model.Pattern) bool {
	for _, f := range x {
		for _, words := range actions {
			if slices.ContainsFunc(u.tokens, words(f).Matches) {
				return true
			}
		}
	}
	return false
}

func toAdd(f *model.Firewall) model.Pattern       { return f.Add }
func toRemove(f *model.Firewall) model.Pattern    { return f.Remove }
func toFlush(f *model.Firewall) model.Pattern     { return f.Flush }
func toMake(f *model.Firewall) model.Pattern      { return f.Make }
func toRead(f *model.Firewall) model.Pattern      { return f.Read }
func toRunScript(f *model.Firewall) model.Pattern { return f.Script }

// mayRunFirewall reports whether the command that start runs may be a firewall's.
func (r *Finder) mayRunFirewall(start *program.Value) bool {
	return slices.ContainsFunc(r.PointsTo(valueflow.Ref{Value: start.Args[0]}), func(l *pointsto.Location) bool {
		return r.namesFirewall(valueflow.Ref{Value: l.Object.Site})
	})
}

// namesFirewall reports whether a call prepares a command that changes a firewall.
func (r *Finder) namesFirewall(command valueflow.Ref) bool { return len(r.syntaxOf(command)) > 0 }

// syntaxOf returns the firewalls that a call may prepare a command for.
func (r *Finder) syntaxOf(command valueflow.Ref) (x syntax) {
	row := r.Row(command.Value, nil, model.Command)
	if row == nil {
		return nil
	}
	// What is not passed down the stack is the same in every stack.
	programs := r.Texts(valueflow.Ref{Value: r.Argument(command.With(command.Value.Operand(row.Subject))).Value})
	if runsAny(programs, wrappers) {
		programs = slices.Concat(programs, r.ruleOf(refsTo(command, command.Value.Data(row))).tokens)
	}
	if script := r.shellScript(command, row); script.Value != nil {
		for _, text := range r.Texts(script) {
			first, _, _ := strings.Cut(strings.TrimPrefix(text, "sudo "), " ")
			programs = append(slices.Clip(programs), first)
		}
	}
	for _, name := range programs {
		if f := model.FirewallOf(strings.Trim(valueflow.Readable(name), "<>")); f != nil && !slices.Contains(x, f) {
			x = append(x, f)
		}
	}
	return x
}

func runsAny(programs, names []string) bool {
	return slices.ContainsFunc(programs, func(file string) bool { return slices.Contains(names, path.Base(file)) })
}

// shellScript returns the script of a command "sh -c SCRIPT" that spells it in place. Otherwise the Ref has no Value.
func (r *Finder) shellScript(command valueflow.Ref, row *model.Row) valueflow.Ref {
	args, _ := r.Elements(command.Value.Data(row)[0])
	if len(args) != 2 || args[0].Text() != "-c" || !runsAny([]string{command.Value.Operand(row.Subject).Text()}, shells) {
		return valueflow.Ref{}
	}
	if script := args[1].Plain(); script.Op != ir.Const && script.Op != ir.Binary && r.Row(script, nil, model.Format) == nil {
		return valueflow.Ref{}
	}
	return command.With(args[1])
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

func (r *run) classifyCommand(in *Install) *Install {
	command, ok := r.firewallCommand(in.At)
	if !ok {
		return nil
	}
	row := command.Value.Symbol.Row(model.Command)
	in.Data = []valueflow.Ref{cmp.Or(r.shellScript(command, row), command.With(command.Value.Data(row)[0]))}
	for _, w := range r.WritesTo(command.Value) {
		if w.Value != nil && w.Path != nil && w.Path.Head.Is("os/exec", "Cmd.Stdin") {
			in.Data = append(in.Data, command.With(w.Value))
		}
	}
	x, options, u := r.syntaxOf(command), r.ruleOf(in.Data[:1]), r.ruleOf(in.Data)
	u.lacksAction = !x.asks(u, toAdd, toRemove, toFlush)
	in.rule = u
	in.builds = x.asks(options, toMake) || u.spells("table", "chain") && u.spells("add", "{")
	switch {
	case x.asks(options, toAdd):
		r.classifyRule(in, u, adding)
	case x.asks(options, toRead):
		return nil
	case x.asks(options, toMake):
	case x.asks(options, toRunScript), len(in.Data) > 1:
		r.classifyScript(in, x, u)
	default:
		does := x.actionOf(options)
		if r.classifyRule(in, u, does); does == adding && !u.has(policy.Allows) {
			in.Level = evidence.Doubtful // the command line is out of sight
		}
	}
	return in
}

// actionOf returns what some options, which name no addition, do.
func (x syntax) actionOf(options rule) action {
	switch {
	case x.asks(options, toFlush), options.spells("delete") && options.spells("table", "chain"):
		return flushing
	case x.asks(options, toRemove):
		return removing
	}
	return adding
}

// classifyScript judges a command that reads many changes from its input.
func (r *run) classifyScript(in *Install, x syntax, script rule) {
	does := x.actionOf(script)
	if x.asks(script, toAdd) || script.spells("{") && !script.spells("element") {
		in.Replaces, does = does == flushing, adding
	}
	r.classifyRule(in, script, does)
}
