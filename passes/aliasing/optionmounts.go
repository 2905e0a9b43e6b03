package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/rule/check"
)

func (ms *mounts) addOption(s *check.Subject, o option) {
	l := o.Launcher
	switch isWritable := slices.Contains(l.Writable, o.Text); {
	case slices.Contains(l.Volumes, o.name()):
		ms.addSpec(s, o.site(), valueflow.Ref{Value: o.operand(), Frame: o.Frame}, o.values(s))
		ms.addRewrittenSpecs(s, o)
	case slices.Contains(l.Folders, o.name()), slices.Contains(l.Covers, o.name()):
		ms.addFolders(o.site(), o.values(s), slices.Contains(l.Covers, o.name()))
	case slices.Contains(l.Masks, o.name()):
		ms.addMasks(o.site(), o.values(s), len(l.Writable) > 0)
	case slices.Contains(l.Devices, o.Text):
		device := properties{}
		for _, operand := range o.Operands {
			device.add(o.textsOf(s, operand))
		}
		ms.addVolume(o.site(), device.volume())
	case len(o.Operands) < 2:
	case isWritable, slices.Contains(l.ReadOnly, o.Text) && o.isCertain(s):
		// An option that is only sometimes the read-only one protects nothing.
		m := mount{writable: isWritable, ordered: true, site: o.site(), how: "the writable bind mount", level: evidence.Certain}
		sources, targets := sourcesOf(s, o), o.textsOf(s, o.Operands[1])
		if len(targets) > 1 {
			targets = nil // which goes with which is unknown
		}
		ms.add(m, sources, targets)
	}
}

// sourcesOf returns the texts of an option's first operand. Where both come from the
// rows of a table, it leaves out the rows whose other fields choose another option.
func sourcesOf(s *check.Subject, o option) (sources []string) {
	field := s.PlaceOf(o.Operands[0]).Path.LastField()
	if field == nil || field.Rest != nil || o.Constant.From == nil {
		return o.textsOf(s, o.Operands[0])
	}
	isChosen := func(row *program.Value) bool {
		return !slices.ContainsFunc(controlsOf(o.Constant), func(edge program.Edge) bool { return contradicts(s, row, edge) })
	}
	all := o.textsOf(s, o.Operands[0])
	for _, w := range s.WritesOf(field.Head) {
		if row := structSetBy(w); row != nil && isChosen(row) {
			sources = append(sources, textsOf(s, w.Value)...)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(text string) bool { return !slices.Contains(sources, text) })
}

// controlsOf returns the branches under which a constant is returned, assigned or added to a text or a list.
func controlsOf(constant *valueflow.Step) []program.Edge {
	if constant.From == nil {
		return nil
	}
	phi := constant.From.Value
	switch {
	case phi.Op == ir.Phi && slices.Contains(phi.Args, constant.Value):
	case constant.Write != nil:
		return constant.Write.At.Block.Controls()
	case constant.Reader() != nil:
		return constant.Reader().Block.Controls()
	default:
		return nil
	}
	pred := phi.Block.Preds[slices.Index(phi.Args, constant.Value)]
	if pred.Condition() != nil {
		return []program.Edge{{From: pred, True: pred.Succs[0] == phi.Block}}
	}
	return pred.Controls()
}

// contradicts reports whether an edge tests a field of a struct's type, and that struct's value for it takes the other way.
func contradicts(s *check.Subject, row *program.Value, edge program.Edge) bool {
	tested, wantsEqual := edge.From.Condition(), edge.True
	equals, zeroEquals := func(v *program.Value) bool { return !v.IsZero() }, false
	if other := constantComparedIn(tested); other != nil {
		equals = func(v *program.Value) bool { return v.Int() == other.Int() && v.Text() == other.Text() }
		tested, wantsEqual, zeroEquals = tested.Args[0], edge.True == (tested.Text() == "=="), other.IsZero()
	}
	field := s.PlaceOf(tested).Path.LastField()
	if field == nil || field.Head.Owner != row.Type.Deref() {
		return false
	}
	for _, w := range s.WritesOf(field.Head) {
		if structSetBy(w) == row {
			return w.Value.Op == ir.Const && equals(w.Value) != wantsEqual
		}
	}
	return s.PlaceOf(row).IsLocal() && zeroEquals != wantsEqual // a literal leaves the field out
}

// constantComparedIn returns c if v is x == c or x != c for a constant c, and otherwise nil.
func constantComparedIn(v *program.Value) *program.Value {
	if v.Op != ir.Binary || v.Args[1].Op != ir.Const {
		return nil
	}
	if v.Text() != "==" && v.Text() != "!=" {
		return nil
	}
	return v.Args[1]
}
