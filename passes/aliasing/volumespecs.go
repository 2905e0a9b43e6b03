package aliasing

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/rule/check"
)

// A volumeSpec is how a program puts the text of a volume together. The spellings of that text
// alone would pair each source with each target, both with and without the option for read-only.
//
//	spec := m.Source + ":" + m.Target
//	if m.ReadOnly {
//		spec += ":ro"
//	}
type volumeSpec struct {
	*check.Subject
	fields   []*program.Value // the texts that it reads from a struct, in order
	readOnly *valueflow.Step  // the constant that makes it so
	controls []program.Edge   // under which that is added
}

// addSpecs adds the volumes in a list that a write stores, or the one that it stores in a list.
func (ms *mounts) addSpecs(s *check.Subject, w *valueflow.Write) {
	s.Slice(valueflow.Query{Heap: true, Ascend: true, Visit: func(step *valueflow.Step) bool {
		if step.Value.Type.Kind != ir.String {
			return true
		}
		ms.addSpec(s, w.At, step.Ref, s.Texts(step.Ref))
		return false
	}}, elementsOf(s, w.Value))
}

// addRewrittenSpecs adds the volumes in a stored list whose entries are taken apart and put together again
// on their way to an option, as to expand variables in them. The option's own spellings say nothing of those.
func (ms *mounts) addRewrittenSpecs(s *check.Subject, o option) {
	if o.operand() == nil {
		return
	}
	operand := valueflow.Ref{Value: o.operand(), Frame: o.Frame}
	if volumeSpecOf(s, operand).readOnly != nil {
		return
	}
	var entries []valueflow.Ref
	s.Slice(valueflow.Query{Derive: true, Limit: maxRewriting, Visit: func(step *valueflow.Step) bool {
		if step.Value.Type.Kind != ir.String || step.Frame != o.Frame || !isListed(s, step.Value) {
			return true
		}
		if step.Changed && ownFieldOf(s, step.Ref) == nil {
			entries = append(entries, step.With(step.Value))
		}
		return false
	}}, operand)
	s.Slice(valueflow.Query{Heap: true, Ascend: true, Visit: func(step *valueflow.Step) bool {
		if step.Write == nil || step.Path != nil {
			return true
		}
		if step.Value.Type.Kind != ir.String || step.Value.Op == ir.Load {
			return true
		}
		ms.addSpec(s, o.site(), step.Ref, s.Texts(step.Ref))
		return false
	}}, entries...)
}

// maxRewriting bounds the steps between an option and the entry that it is made of.
const maxRewriting = 2000

// addSpec adds the volumes that a text, which has some spellings, may stand for.
func (ms *mounts) addSpec(s *check.Subject, site *program.Value, text valueflow.Ref, spellings []string) {
	spec := volumeSpecOf(s, text)
	volumes := parseVolumes(spellings)
	// The first field is the source only if the spellings bear that out.
	if rows := spec.rows(); slices.ContainsFunc(volumes, func(v volume) bool { return v.isAmong(rows) }) {
		volumes = rows
	} else {
		volumes = spec.settle(volumes)
	}
	for _, v := range volumes {
		ms.addVolume(site, v)
	}
}

func volumeSpecOf(s *check.Subject, text valueflow.Ref) *volumeSpec {
	spec := &volumeSpec{Subject: s}
	if text.Value == nil {
		return spec
	}
	s.Slice(valueflow.Query{Derive: true, Visit: func(step *valueflow.Step) bool {
		v := step.Value
		if v.Op == ir.Const && meansReadOnly(strings.Trim(strings.TrimSuffix(v.Text(), "=true"), ":,")) {
			spec.readOnly, spec.controls = step, controlsOf(step)
		}
		if v.Type.Kind != ir.String || ownFieldOf(s, step.Ref) == nil {
			return true
		}
		spec.fields = append(spec.fields, v)
		return false
	}}, text)
	slices.SortFunc(spec.fields, func(a, b *program.Value) int { return a.Seq() - b.Seq() })
	return spec
}

// settle keeps, of a volume that is spelled both ways, the read-only one only if that is certain.
func (spec *volumeSpec) settle(volumes []volume) []volume {
	if len(spec.controls) == 0 {
		return volumes
	}
	readOnly := spec.isReadOnlyIn(nil)
	return slices.DeleteFunc(slices.Clone(volumes), func(v volume) bool {
		isTwin := func(other volume) bool {
			return other.readOnly == readOnly && slices.Equal(other.sources, v.sources) && slices.Equal(other.targets, v.targets)
		}
		return v.readOnly != readOnly && slices.ContainsFunc(volumes, isTwin)
	})
}

// rows returns a volume for each struct that the source and the target are both read from.
func (spec *volumeSpec) rows() (volumes []volume) {
	var m mountStruct
	parts := []*valueflow.Ref{&m.source, &m.target, &m.options}
	if len(spec.fields) < 2 || len(spec.fields) > len(parts) {
		return nil
	}
	for i, field := range spec.fields {
		parts[i].Value = field
	}
	for _, row := range m.rows(spec.Subject) {
		readOnly := isReadOnly(spec.Subject, row.options)
		if !readOnly && spec.readOnly != nil {
			readOnly = spec.isReadOnlyIn(row.holder)
		}
		volumes = append(volumes, volume{spec.Texts(row.source), spec.Texts(row.target), readOnly})
	}
	return volumes
}

// isReadOnlyIn reports whether the option is sure to be added for a struct, which may be nil.
func (spec *volumeSpec) isReadOnlyIn(row *program.Value) bool {
	return !slices.ContainsFunc(spec.controls, func(edge program.Edge) bool {
		if loop := edge.From.Loop(); loop != nil && loop.Header == edge.From {
			return false
		}
		if row != nil && contradicts(spec.Subject, row, edge.Other()) {
			return false
		}
		values, complete := spec.Constants(spec.readOnly.With(edge.From.Condition()))
		return !complete || slices.ContainsFunc(values, func(n int64) bool { return n != 0 != edge.True })
	})
}

// isAmong reports whether the source of a volume is that of one of the others.
func (v volume) isAmong(others []volume) bool {
	return slices.ContainsFunc(others, func(other volume) bool {
		return slices.ContainsFunc(v.sources, func(source string) bool { return slices.Contains(other.sources, source) })
	})
}
