package roles

import (
	"path"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/program"
	"github.com/policylint/policylint/internal/words"
)

// A Child is a process that the runtime starts as a tool.
type Child struct {
	Start    *program.Value
	Command  *program.Value // the call that names the program, if in sight
	Settings []*flow.Write  // the stores to the fields of its Cmd or ProcAttr
	Evidence string
}

// Setting returns the stores to the child's fields that have an effect.
func (c *Child) Setting(effect model.Effect) []*flow.Write {
	return slices.DeleteFunc(slices.Clone(c.Settings), func(w *flow.Write) bool { return w.Path.LastField().Head.Row(effect) == nil })
}

func (r *Roles) findChildren() {
	var settings []*flow.Write
	for _, w := range r.Writes {
		if last := w.Path.LastField(); last != nil && w.Value != nil && isChildSetting(last.Head) {
			settings = append(settings, w)
		}
	}
	owners := map[*flow.Write][]*flow.Step{}
	for _, w := range settings {
		owners[w] = r.NearOrigins(flow.Ref{Value: w.Root, Path: r.ownerPath(w.Path)})
	}

	var starters []*program.Func
	for _, start := range r.Calls(model.Start, model.Spawn, model.Exec) {
		child := &Child{Start: start, Command: start}
		holder := flow.Ref{Value: start.Args[len(start.Args)-1]}
		origins := r.NearOrigins(holder)
		if start.Symbol.Row(model.Start) != nil {
			child.Command = r.commandAmong(origins)
		}
		for _, w := range settings {
			if r.Overlap(owners[w], origins) || w.At.Func() == start.Func() && w.Path.Head.Row(model.Isolate) != nil {
				child.Settings = append(child.Settings, w)
			}
		}
		if child.Evidence = r.toolEvidence(child); child.Evidence != "" {
			r.Children = append(r.Children, child)
			starters = append(starters, start.Func())
		}
	}
	for _, call := range r.Calls(model.Guest) {
		starters = append(starters, call.Func())
	}
	r.starting = program.Reaching(starters)
}

func isChildSetting(field *program.Symbol) bool {
	return field.Row(model.Isolate) != nil || field.Row(model.Environment) != nil || field.Row(model.Writable) != nil || field.Row(model.Pass) != nil
}

// ownerPath returns the part of a path that leads to the library's struct.
func (r *Roles) ownerPath(p *flow.Path) (owner *flow.Path) {
	for step := range p.Steps() {
		if flow.IsField(step) && step.Owner == nil {
			break
		}
		owner = r.Append(owner, step)
	}
	return owner
}

func (r *Roles) commandAmong(origins []*flow.Step) *program.Value {
	for _, origin := range origins {
		if r.Row(origin.Site(), nil, model.Command) != nil {
			return origin.Site()
		}
	}
	return nil
}

// toolEvidence says why a child is a tool, or returns "" for a helper command.
func (r *Roles) toolEvidence(c *Child) string {
	if r.declared.withdraws("tool", c.Start.Func().Outermost().Symbol) {
		return ""
	}
	var names []string
	if c.Command != nil {
		row := r.Row(c.Command, nil, model.Command, model.Spawn, model.Exec)
		for _, text := range r.Texts(flow.Ref{Value: c.Command.Operand(row.Subject)}) {
			names = append(names, flow.Readable(text))
		}
	}
	isHelper := func(name string) bool {
		return helpers.Starts(path.Base(name)) && !words.ExtensionPoint.In(name)
	}
	isSelf := func(name string) bool { return name == "/proc/self/exe" || name == "<os.Executable>" }
	switch {
	case len(c.Setting(model.Isolate)) > 0 && !slices.ContainsFunc(names, isSelf):
		return "it is started with " + c.Setting(model.Isolate)[0].Path.LastField().Head.String()
	case len(c.Setting(model.Environment)) > 0 && mentionsProxy(c.Setting(model.Environment)[0].At.Func()):
		return "it is started behind a proxy"
	case slices.ContainsFunc(names, isHelper) || slices.ContainsFunc(names, isSelf):
		return ""
	}
	return "it runs a program that is no known helper"
}

// StartsTool reports whether a call may start a tool.
func (r *Roles) StartsTool(call *program.Value) bool {
	if !call.IsCall() {
		return false
	}
	if call.Op != ir.Apply && len(call.Symbol.Rows) > 0 {
		return r.Row(call, nil, model.Guest) != nil || slices.ContainsFunc(r.Children, func(c *Child) bool { return c.Start == call })
	}
	return slices.ContainsFunc(call.Targets(), func(fn *program.Func) bool { return r.starting[fn] })
}

// startsToolItself reports whether a call is the start of a child, or of a function that makes one.
func (r *Roles) startsToolItself(call *program.Value) bool {
	return slices.ContainsFunc(r.Children, func(c *Child) bool { return c.Start == call || slices.Contains(call.Callees(), c.Start.Func()) })
}

// helpers are the programs that a runtime runs for its own ends.
var helpers = words.Of(`git nft iptables ip tables tc sysctl modprobe mount umount systemctl journalctl tar gzip unzip cp mv rm
		chmod chown mkdir ps pgrep pkill kill ls which uname id hostname openssl gpg mkfs resize fsck debugfs
		ifconfig route pfctl conntrack ipset go open xdg ldd stty curl wget rsync logger notify zenity kdialog
		osascript which vim nano less`)

// mentionsProxy reports whether fn, or a function that it calls, spells a proxy variable.
func mentionsProxy(fn *program.Func) bool {
	spells := func(fn *program.Func) bool {
		for _, v := range fn.Values {
			if v.Op == ir.Const && isProxySetting(v.Text()) {
				return true
			}
		}
		return false
	}
	for _, v := range fn.Values {
		if v.Op == ir.Call && v.Symbol.Func != nil && spells(v.Symbol.Func) {
			return true
		}
	}
	return spells(fn)
}

func isProxySetting(text string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(text), "=")
	return name == "HTTP_PROXY" || name == "HTTPS_PROXY" || name == "ALL_PROXY"
}
