package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/rule/check"
)

// launchSettings returns what steers the sandbox: its network, privileges and lists of mounts,
// whether it is used at all, and whole lists of options that come before the tool's own command.
func launchSettings(s *check.Subject) (settings []*program.Value) {
	for _, w := range s.Settings(model.Network) {
		settings = append(append(settings, w.Value), conditionsOf(w.At.Block.Controls())...)
	}
	for _, o := range optionsOf(s) {
		settings = append(settings, o.settings(s)...)
	}
	for _, child := range s.Children {
		if child.Launcher == nil {
			continue
		}
		for _, list := range child.Arguments {
			settings = append(settings, splicedOptions(s, list)...)
		}
		for _, condition := range conditionsOf(child.Start.Block.AllControls()) {
			if field := ownFieldOf(s, valueflow.Ref{Value: condition}); field != nil && names.IsConfinement(field.Name) {
				settings = append(settings, condition)
			}
		}
	}
	return settings
}

// namedSettings returns the reads of decoded fields that are named for a tool's egress or for switching its sandbox.
// What enforces them is often another program, or lies behind an interface that is merely left empty.
func namedSettings(s *check.Subject) (reads []*program.Value) {
	if !runsTools(s) {
		return nil
	}
	isSetting := map[*program.Symbol]bool{}
	addSection := func(name string, t *program.Type) {
		for _, field := range t.Fields {
			if keyOf(field) != "" && names.IsEgressSetting(name, field.Base()) {
				isSetting[field] = true
			}
		}
	}
	for _, t := range s.Types {
		if t.Symbol != nil {
			addSection(t.Name(), t)
		}
		for _, field := range t.Fields {
			if field.Type != nil {
				addSection(field.Base(), field.Type.Deref())
			}
		}
	}
	for v := range s.Values() {
		if v.Op != ir.Field || !isSetting[v.Symbol] {
			continue
		}
		if v.Type == v.Symbol.Type {
			reads = append(reads, v)
		}
		for _, user := range v.Users() {
			if user.Op == ir.Load {
				reads = append(reads, user)
			}
		}
	}
	return reads
}

func conditionsOf(edges []program.Edge) (conditions []*program.Value) {
	for _, edge := range edges {
		conditions = append(conditions, edge.From.Condition())
	}
	return conditions
}

// settings returns the values that decide how much an option lets the tool do.
func (o option) settings(s *check.Subject) []*program.Value {
	l, operand := o.Launcher, o.operand()
	switch conditions := conditionsOf(o.Store.Block.Controls()); {
	case slices.Contains(l.Privileges, o.name()):
		return conditions
	case slices.Contains(l.Network, o.name()):
		// Only launchers with verbs give such an option its operand apart.
		if hasOperand := o.name() != o.Text || len(l.Verbs) > 0; hasOperand && operand != nil {
			return append(conditions, operand)
		}
		return conditions
	case operand == nil:
	case slices.Contains(slices.Concat(l.Writable, l.Volumes, l.Folders), o.name()) && isListed(s, operand):
		return []*program.Value{operand}
	}
	return nil
}

// isListed reports whether a value is an entry of a list that a field holds.
func isListed(s *check.Subject, v *program.Value) bool {
	field := s.PlaceOf(v).Path.LastField()
	return v.Op != ir.Const && field != nil && field.Rest != nil
}

// splicedOptions returns the stored lists that are appended to a command line before its last part.
func splicedOptions(s *check.Subject, commandLine *program.Value) (lists []*program.Value) {
	const beforeLast = 1
	s.Slice(valueflow.Query{Ascend: true, Visit: func(step *valueflow.Step) bool {
		v := step.Value
		if !v.IsAppend() {
			return true
		}
		if step.Mark == beforeLast && s.PlaceOf(v.Args[1]).Path.LastField() != nil {
			lists = append(lists, v.Args[1])
		}
		step.Mark = beforeLast
		return true
	}}, valueflow.Ref{Value: commandLine})
	return lists
}
