package install

import (
	"regexp"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/confine"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/policy"
)

// The command lines of iptables, nft, ipset and firewall-cmd.
var (
	wrappers     = strings.Fields("sudo nsenter ip")
	addOptions   = strings.Fields("add insert replace swap -A -I -R -P --append --insert --policy")
	readOptions  = strings.Fields("list test save --list --list-rules --check --version --state -c -C")
	makeOptions  = strings.Fields("create -N --new-chain")
	dropOptions  = strings.Fields("delete del -D --delete")
	flushOptions = strings.Fields("flush destroy -F -X --flush --delete-chain")
	commandWords = strings.Fields("flush destroy delete ruleset table chain inet ip ip6 filter")

	listOption = regexp.MustCompile(`^(-[nvxw]*[LS][nvx]*|--(get|list|query)-.*)$`)
)

// mayRunFirewall reports whether the command that start runs may be a firewall's.
func (r *Finder) mayRunFirewall(start *program.Value) bool {
	return slices.ContainsFunc(r.PointsTo(valueflow.Ref{Value: start.Args[0]}), func(l *pointsto.Location) bool {
		return r.namesFirewall(valueflow.Ref{Value: l.Object.Site})
	})
}

// namesFirewall reports whether a call prepares a command that changes a firewall.
func (r *Finder) namesFirewall(command valueflow.Ref) bool {
	row := r.Row(command.Value, nil, model.Command)
	if row == nil {
		return false
	}
	// What is not passed down the stack is the same in every stack.
	programs := r.Texts(valueflow.Ref{Value: r.Argument(command.With(command.Value.Operand(row.Subject))).Value})
	if containsAny(programs, wrappers) {
		programs = slices.Concat(programs, r.ruleOf(refsTo(command, command.Value.Data(row))).tokens)
	}
	return slices.ContainsFunc(programs, func(name string) bool {
		return confine.IsFirewallProgram(strings.Trim(valueflow.Readable(name), "<>"))
	})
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
	args := command.With(command.Value.Data(command.Value.Symbol.Row(model.Command))[0])
	in.Data = []valueflow.Ref{args}
	for _, w := range r.WritesTo(command.Value) {
		if w.Value != nil && w.Path != nil && w.Path.Head.Is("os/exec", "Cmd.Stdin") {
			in.Data = append(in.Data, command.With(w.Value))
		}
	}
	options, u := r.ruleOf(in.Data[:1]), r.ruleOf(in.Data)
	in.rule = u
	in.builds = options.spells(makeOptions...) || u.spells("table", "chain") && u.spells("add", "{")
	switch {
	case options.spells(addOptions...):
		r.classifyRule(in, u, adding)
	case options.spells(readOptions...), slices.ContainsFunc(options.tokens, listOption.MatchString):
		return nil
	case options.spells(makeOptions...):
	case options.spells("-f", "restore"), len(in.Data) > 1:
		r.classifyScript(in, u)
	default:
		does := actionOf(options)
		if r.classifyRule(in, u, does); does == adding && !u.has(policy.Allows) {
			in.Level = evidence.Doubtful // the command line is out of sight
		}
	}
	return in
}

// actionOf returns what some options, which name no addition, do.
func actionOf(options rule) action {
	isRemoval := func(token string) bool { return strings.HasPrefix(token, "--remove-") }
	switch {
	case options.spells(flushOptions...), options.spells("delete") && options.spells("table", "chain"):
		return flushing
	case options.spells(dropOptions...), slices.ContainsFunc(options.tokens, isRemoval):
		return removing
	}
	return adding
}

// classifyScript judges a command that reads many changes from its input.
func (r *run) classifyScript(in *Install, script rule) {
	does := actionOf(script)
	if script.spells(addOptions...) || script.spells("{") && !script.spells("element") {
		in.Replaces, does = does == flushing, adding
	}
	r.classifyRule(in, script, does)
}
