package tool

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
)

// A Child is a process that the runtime starts.
type Child struct {
	Start     *program.Value
	Programs  []*program.Value // the values that may name its program
	Arguments []*program.Value // the lists that may be its arguments
	Launcher  *model.Launcher  // set if the program is one, or its script runs one
	Launches  []Launch         // if it runs a shell
	Lines     []CommandLine    // where Arguments are put together
	Evidence  evidence.Case    // that it is a tool

	settings map[model.Effect][]*valueflow.Write
}

// Level says how well it is shown that the child is a tool.
func (c *Child) Level() evidence.Level { return c.Evidence.Level() }

// Setting returns the stores to those fields of the child's Cmd or ProcAttr that have an effect.
func (c *Child) Setting(effect model.Effect) []*valueflow.Write { return c.settings[effect] }

var childSettings = []model.Effect{model.Isolate, model.Environment, model.Writable, model.Pass, model.Program}

func (r *Tools) findChildren() {
	starts := r.Calls(model.Guest, model.RunGuest)
	w := r.newChildWeigher()
	for _, start := range r.Calls(model.Start, model.Spawn, model.Exec) {
		w.all = append(w.all, r.childOf(start))
	}
	for _, child := range w.all {
		w.weigh(child)
		if w.weighLines(child); child.Level() == evidence.Rejected {
			r.Helpers = append(r.Helpers, child)
			continue
		}
		r.Children, starts = append(r.Children, child), append(starts, child.Start)
	}
	r.starts = program.NewSites(starts...)
}

// childOf gathers what is known of the process that a call starts.
func (r *Tools) childOf(start *program.Value) *Child {
	c := &Child{Start: start, settings: map[model.Effect][]*valueflow.Write{}}
	row := r.Row(start, nil, model.Start, model.Spawn, model.Exec)
	description := start.Args[len(start.Args)-1] // a ProcAttr
	if row.Effect == model.Start {
		description = r.commandIn(start.Operand(row.Subject))
	} else {
		c.addCommand(start, row)
	}
	objects := map[*pointsto.Object]bool{}
	for _, l := range r.PointsTo(valueflow.Ref{Value: description}) {
		made, _ := l.Object.Site.Source()
		if command := r.Row(made, nil, model.Command); command != nil {
			c.addCommand(made, command)
		}
		objects[l.Object] = true
		for _, field := range l.Parts() {
			for _, held := range r.Pointers.Pointees(field) {
				objects[held.Object] = true
			}
		}
	}
	isOwn := func(l *pointsto.Location) bool { return objects[l.Object] }
	for _, effect := range childSettings {
		for _, w := range r.Settings(effect) {
			if w.Value != nil && slices.ContainsFunc(r.Written(w, nil), isOwn) {
				c.settings[effect] = append(c.settings[effect], w)
			}
		}
	}
	for _, w := range c.Setting(model.Program) {
		if w.Value.Type.IsCollection() {
			c.Arguments = append(c.Arguments, w.Value)
		} else {
			c.Programs = append(c.Programs, w.Value)
		}
	}
	return c
}

// commandIn returns the command that a library's transport or settings hold, or v if it is no such object.
func (r *Tools) commandIn(v *program.Value) *program.Value {
	for _, w := range r.Settings(model.HoldsCommand) {
		isHolder := func(origin *valueflow.Step) bool { return origin.Value == w.Root }
		if slices.ContainsFunc(r.Origins(valueflow.Ref{Value: v}), isHolder) {
			return w.Value
		}
	}
	return v
}

func (c *Child) addCommand(call *program.Value, row *model.Row) {
	if name := call.Operand(row.Subject); !slices.Contains(c.Programs, name) {
		c.Programs, c.Arguments = append(c.Programs, name), append(c.Arguments, call.Data(row)...)
	}
}

// StartsTool reports whether a call may start a tool.
func (r *Tools) StartsTool(call *program.Value) bool { return r.starts.RunBy(call) }

// StartsChildItself reports whether a call is the start of a child, or of a function that makes one.
func (r *Tools) StartsChildItself(call *program.Value) bool {
	isStart := func(v *program.Value) bool {
		return r.starts.Has(v) && r.Row(v, nil, model.Guest, model.RunGuest) == nil
	}
	if isStart(call) {
		return true
	}
	return slices.ContainsFunc(call.Callees(), func(fn *program.Func) bool { return slices.ContainsFunc(fn.Values, isStart) })
}
