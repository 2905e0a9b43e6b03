package aliasing

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/rule/check"
)

// An option is an element of a list of strings that may be an option of a launcher which the program names.
type option struct {
	launcher *model.Launcher
	text     string
	constant *valueflow.Step  // where text is spelled
	store    *program.Value   // into the list
	operands []*program.Value // the elements after it
}

// findLaunchers returns the launchers that the program names.
func findLaunchers(s *check.Subject) (launchers []*model.Launcher) {
	for v := range s.Values() {
		if v.Op != ir.Const || v.Type.Kind != ir.String {
			continue
		}
		if l := model.LauncherOf(v.Text()); l != nil && !slices.Contains(launchers, l) {
			launchers = append(launchers, l)
		}
	}
	return launchers
}

func findOptions(s *check.Subject, launchers []*model.Launcher) (options []option) {
	if len(launchers) == 0 {
		return nil
	}
	for _, w := range s.Writes {
		if w.At.Op != ir.Store || w.Value.Type.Kind != ir.String || w.Path.Len() != 1 {
			continue
		}
		list, _ := s.Elements(w.Root)
		if list == nil || w.At.Args[0].Op != ir.Index {
			continue
		}
		operands := list[min(int(w.At.Args[0].Args[1].Int())+1, len(list)):]
		for _, origin := range constantsOf(s, w.Value) {
			for _, l := range launchers {
				if text := origin.Value.Text(); l.HasOption(text) {
					options = append(options, option{l, text, origin, w.At, operands})
				}
			}
		}
	}
	return options
}

// constantsOf returns the constants that a value may be, or may start with, by its own function and those that it calls.
func constantsOf(s *check.Subject, v *program.Value) []*valueflow.Step {
	if v.Op == ir.Binary {
		return constantsOf(s, v.Args[0])
	}
	if row := s.Row(v, nil, model.Format); row != nil {
		return constantsOf(s, v.Operand(row.Subject))
	}
	origins := s.OriginsBy(valueflow.Query{}, valueflow.Ref{Value: v})
	return slices.DeleteFunc(origins, func(origin *valueflow.Step) bool { return origin.Value.Op != ir.Const })
}

// name returns the option without any value that is joined to it.
func (o option) name() string {
	name, _, _ := strings.Cut(o.text, "=")
	return name
}

// values returns the texts of the option's one operand.
func (o option) values(s *check.Subject) (values []string) {
	if o.name() == o.text && len(o.operands) > 0 {
		return textsOf(s, o.operands[0])
	}
	for _, text := range textsOf(s, o.store.Args[1]) {
		if value, ok := strings.CutPrefix(text, o.name()+"="); ok {
			values = append(values, value)
		}
	}
	return values
}

func (ms *mounts) addOption(s *check.Subject, o option) {
	l := o.launcher
	switch isWritable := slices.Contains(l.Writable, o.text); {
	case slices.Contains(l.Volumes, o.name()):
		ms.addVolumes(o.store, o.values(s))
	case slices.Contains(l.Folders, o.name()), slices.Contains(l.Covers, o.name()):
		ms.addFolders(o.store, o.values(s), slices.Contains(l.Covers, o.name()))
	case slices.Contains(l.Devices, o.text):
		device := properties{}
		for _, operand := range o.operands {
			device.add(textsOf(s, operand))
		}
		ms.addVolume(o.store, device.volume())
	case len(o.operands) < 2:
	case isWritable, slices.Contains(l.ReadOnly, o.text) && o.constant.From == nil:
		// An option that is only sometimes the read-only one protects nothing.
		m := mount{writable: isWritable, ordered: true, site: o.store, how: "the writable bind mount", level: evidence.Certain}
		sources, targets := sourcesOf(s, o), textsOf(s, o.operands[1])
		if len(targets) > 1 {
			targets = nil // which goes with which is unknown
		}
		ms.add(m, sources, targets)
	}
}

// sourcesOf returns the texts of an option's first operand. Where both come from the
// rows of a table, it leaves out the rows whose other fields choose another option.
func sourcesOf(s *check.Subject, o option) (sources []string) {
	field := s.PlaceOf(o.operands[0]).Path.LastField()
	if field == nil || field.Rest != nil || o.constant.From == nil {
		return textsOf(s, o.operands[0])
	}
	isChosen := func(row *program.Value) bool {
		return !slices.ContainsFunc(controlsOf(o.constant), func(edge program.Edge) bool { return contradicts(s, row, field.Head.Owner, edge) })
	}
	all := textsOf(s, o.operands[0])
	for _, w := range s.WritesOf(field.Head) {
		if w.At.Op == ir.Store && w.At.Args[0].Op == ir.Field && isChosen(w.At.Args[0].Args[0]) {
			sources = append(sources, textsOf(s, w.Value)...)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(text string) bool { return !slices.Contains(sources, text) })
}

// controlsOf returns the branches under which a constant is returned or assigned.
func controlsOf(constant *valueflow.Step) []program.Edge {
	if ret := constant.Reader(); ret != nil && ret.Op == ir.Return && constant.From.Value.Op != ir.Phi {
		return ret.Block.Controls()
	}
	phi := constant.From.Value
	if phi.Op != ir.Phi {
		return nil
	}
	pred := phi.Block.Preds[slices.Index(phi.Args, constant.Value)]
	if pred.Condition() != nil {
		return []program.Edge{{From: pred, True: pred.Succs[0] == phi.Block}}
	}
	return pred.Controls()
}

// contradicts reports whether an edge tests a field of the type owner, and the row sets that field to a constant that takes the other way.
func contradicts(s *check.Subject, row *program.Value, owner *program.Type, edge program.Edge) bool {
	tested, wantsEqual := edge.From.Condition(), edge.True
	equals := func(v *program.Value) bool { return !v.IsZero() }
	if tested.Op == ir.Binary && tested.Args[1].Op == ir.Const && (tested.Text() == "==" || tested.Text() == "!=") {
		other := tested.Args[1]
		equals = func(v *program.Value) bool { return v.Int() == other.Int() && v.Text() == other.Text() }
		tested, wantsEqual = tested.Args[0], edge.True == (tested.Text() == "==")
	}
	field := s.PlaceOf(tested).Path.LastField()
	if field == nil || field.Head.Owner != owner {
		return false
	}
	return slices.ContainsFunc(s.WritesOf(field.Head), func(w *valueflow.Write) bool {
		isInRow := w.At.Op == ir.Store && w.At.Args[0].Op == ir.Field && w.At.Args[0].Args[0] == row
		return isInRow && w.Value.Op == ir.Const && equals(w.Value) != wantsEqual
	})
}

// launchSettings returns what steers the sandbox: the network options with the conditions under
// which they are given, and whole lists of options that come before the tool's own command.
func launchSettings(s *check.Subject) (settings []*program.Value) {
	for _, w := range s.Settings(model.Network) {
		settings = append(settings, w.Value)
		for _, edge := range w.At.Block.Controls() {
			settings = append(settings, edge.From.Condition())
		}
	}
	for _, o := range findOptions(s, findLaunchers(s)) {
		if !slices.Contains(o.launcher.Network, o.name()) {
			continue
		}
		for _, edge := range o.store.Block.Controls() {
			settings = append(settings, edge.From.Condition())
		}
		if o.name() != o.text {
			settings = append(settings, o.store.Args[1])
		} else if len(o.launcher.Verbs) > 0 && len(o.operands) > 0 {
			settings = append(settings, o.operands[0])
		}
	}
	for _, child := range s.Children {
		for _, list := range child.Arguments {
			if child.Launcher != nil {
				settings = append(settings, splicedOptions(s, list)...)
			}
		}
	}
	return settings
}

// splicedOptions returns the stored lists that are appended to a command line before its last part.
func splicedOptions(s *check.Subject, commandLine *program.Value) (lists []*program.Value) {
	if commandLine = commandLine.Plain(); !commandLine.IsBuiltin("append") {
		return nil
	}
	s.Slice(valueflow.Query{Visit: func(step *valueflow.Step) bool {
		if v := step.Value; v.IsBuiltin("append") && len(v.Args) == 2 && s.PlaceOf(v.Args[1]).Path.LastField() != nil {
			lists = append(lists, v.Args[1])
		}
		return true
	}}, valueflow.Ref{Value: commandLine.Args[0]})
	return lists
}
