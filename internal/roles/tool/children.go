package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/words"
)

// A Child is a process that the runtime starts as a tool.
type Child struct {
	Start    *program.Value
	Command  *program.Value     // the call that names the program, if in sight
	Settings []*valueflow.Write // the stores to the fields of its Cmd or ProcAttr
	Evidence string
}

// Setting returns the stores to the child's fields that have an effect.
func (c *Child) Setting(effect model.Effect) []*valueflow.Write {
	return slices.DeleteFunc(slices.Clone(c.Settings), func(w *valueflow.Write) bool { return w.Path.LastField().Head.Row(effect) == nil })
}

func (r *Tools) findChildren() {
	settings := r.indexSettings()
	starts := r.Calls(model.Guest)
	for _, start := range r.Calls(model.Start, model.Spawn, model.Exec) {
		origins := r.NearOrigins(valueflow.Ref{Value: start.Args[len(start.Args)-1]})
		child := &Child{Start: start, Command: start, Settings: settings.of(start, origins)}
		if start.Symbol.Row(model.Start) != nil {
			child.Command = r.commandAmong(origins)
		}
		if child.Evidence = r.toolEvidence(child); child.Evidence != "" {
			r.Children, starts = append(r.Children, child), append(starts, start)
		}
	}
	r.starts = program.NewSites(starts...)
}

// childSettings are the stores to the fields of any Cmd or ProcAttr. The indexes hold places in all.
type childSettings struct {
	all       []*valueflow.Write
	byOwner   *valueflow.Index[int]
	isolating map[*program.Func][]int // these count for any child that their function starts
}

func (r *Tools) indexSettings() *childSettings {
	s := &childSettings{byOwner: valueflow.NewIndex[int](r.Graph), isolating: map[*program.Func][]int{}}
	for _, w := range r.Writes {
		if last := w.Path.LastField(); last == nil || w.Value == nil || !isChildSetting(last.Head) {
			continue
		}
		s.byOwner.Add(r.NearOrigins(valueflow.Ref{Value: w.Root, Path: r.ownerPath(w.Path)}), len(s.all))
		if fn := w.At.Func(); w.Path.Head.Row(model.Isolate) != nil {
			s.isolating[fn] = append(s.isolating[fn], len(s.all))
		}
		s.all = append(s.all, w)
	}
	return s
}

// of returns the settings of the command, made at one of the origins, that start runs.
func (s *childSettings) of(start *program.Value, origins []*valueflow.Step) (settings []*valueflow.Write) {
	places := slices.Clone(s.isolating[start.Func()])
	for _, i := range s.byOwner.Like(origins...) {
		places = append(places, i)
	}
	slices.Sort(places)
	for _, i := range slices.Compact(places) {
		settings = append(settings, s.all[i])
	}
	return settings
}

func isChildSetting(field *program.Symbol) bool {
	return field.Row(model.Isolate) != nil || field.Row(model.Environment) != nil || field.Row(model.Writable) != nil || field.Row(model.Pass) != nil
}

// ownerPath returns the part of a path that leads to the library's struct.
func (r *Tools) ownerPath(p *valueflow.Path) (owner *valueflow.Path) {
	for step := range p.Steps() {
		if program.IsField(step) && step.Owner == nil {
			break
		}
		owner = r.Append(owner, step)
	}
	return owner
}

func (r *Tools) commandAmong(origins []*valueflow.Step) *program.Value {
	for _, origin := range origins {
		if r.Row(origin.Site(), nil, model.Command) != nil {
			return origin.Site()
		}
	}
	return nil
}

// toolEvidence says why a child is a tool, or returns "" for a helper command.
func (r *Tools) toolEvidence(c *Child) string {
	if r.declared.Withdraws("tool", c.Start.Func().Outermost().Symbol) {
		return ""
	}
	var names []string
	if c.Command != nil {
		row := r.Row(c.Command, nil, model.Command, model.Spawn, model.Exec)
		for _, text := range r.Texts(valueflow.Ref{Value: c.Command.Operand(row.Subject)}) {
			names = append(names, valueflow.Readable(text))
		}
	}
	isHelper := func(name string) bool {
		return helpers.Starts(path.Base(name)) && !words.ExtensionPoint.In(name)
	}
	isSelf := func(name string) bool { return name == "/proc/self/exe" || name == "<os.Executable>" }
	switch {
	case len(c.Setting(model.Isolate)) > 0 && !slices.ContainsFunc(names, isSelf):
		return "it is started with " + c.Setting(model.Isolate)[0].Path.LastField().Head.String()
	case len(c.Setting(model.Environment)) > 0 && MentionsProxy(c.Setting(model.Environment)[0].At.Func()):
		return "it is started behind a proxy"
	case slices.ContainsFunc(names, isHelper) || slices.ContainsFunc(names, isSelf):
		return ""
	}
	return "it runs a program that is no known helper"
}

// StartsTool reports whether a call may start a tool.
func (r *Tools) StartsTool(call *program.Value) bool {
	if !call.IsCall() {
		return false
	}
	if call.Op != ir.Apply && len(call.Symbol.Rows) > 0 {
		return r.starts.Has(call)
	}
	return slices.ContainsFunc(call.Targets(), r.starts.ReachedBy)
}

// StartsChildItself reports whether a call is the start of a child, or of a function that makes one.
func (r *Tools) StartsChildItself(call *program.Value) bool {
	isStart := func(v *program.Value) bool { return r.starts.Has(v) && v.Symbol.Row(model.Guest) == nil }
	return isStart(call) || slices.ContainsFunc(call.Callees(), func(fn *program.Func) bool { return slices.ContainsFunc(fn.Values, isStart) })
}

// helpers are the programs that a runtime runs for its own ends.
var helpers = words.Of(`git nft iptables ip tables tc sysctl modprobe mount umount systemctl journalctl tar gzip unzip cp mv rm
		chmod chown mkdir ps pgrep pkill kill ls which uname id hostname openssl gpg mkfs resize fsck debugfs
		ifconfig route pfctl conntrack ipset go open xdg ldd stty curl wget rsync logger notify zenity kdialog
		osascript which vim nano less`)

// MentionsProxy reports whether fn, or a function that it calls, spells a proxy variable.
func MentionsProxy(fn *program.Func) bool {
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
