package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/rule/check"
)

// A mountStruct holds what is stored in the fields of a struct that describes a mount. A field that is not set has no Value.
type mountStruct struct {
	source, target, options valueflow.Ref
	holder                  *program.Value // the struct, if it is a row of a table
}

// addStruct adds the mount whose source a write sets.
func (ms *mounts) addStruct(s *check.Subject, source *valueflow.Write) {
	if structSetBy(source) == nil {
		return
	}
	described := mountStruct{source: valueflow.Ref{Value: source.Value}}
	var rights int64
	for _, store := range siblingsOf(source.At) {
		field := store.Args[0].Symbol
		if field.Row(model.MountTarget) != nil {
			described.target.Value = store.Args[1]
		}
		if row := field.Row(model.MountOptions); row != nil {
			described.options.Value, rights = store.Args[1], row.Mask
		}
	}
	for _, m := range described.instances(s) {
		switch {
		case rights == 0:
			ms.addVolume(source.At, volume{s.Texts(m.source), s.Texts(m.target), isReadOnly(s, m.options)})
		case s.MayHaveBits(m.options, rights): // a rule for reading covers nothing, since rules only add rights
			ms.add(mount{writable: true, site: source.At, how: "the writable directory", level: evidence.Certain}, s.Texts(m.source), nil)
		}
	}
}

// structSetBy returns x if a write is the store x.f = v, and otherwise nil.
func structSetBy(w *valueflow.Write) *program.Value {
	if w.At.Op != ir.Store || w.At.Args[0].Op != ir.Field {
		return nil
	}
	return w.At.Args[0].Args[0]
}

// siblingsOf returns the stores that the same function makes to the fields of the struct which one store fills.
func siblingsOf(store *program.Value) (stores []*program.Value) {
	for _, field := range store.Args[0].Args[0].Users() {
		for _, user := range field.Users() {
			if field.Op == ir.Field && user.Op == ir.Store && user.Args[0] == field {
				stores = append(stores, user)
			}
		}
	}
	return stores
}

// instances tells apart the mounts that one piece of code describes: for each caller of a helper, or for each row of a table.
func (m mountStruct) instances(s *check.Subject) (all []mountStruct) {
	if m.options.Value == nil {
		return []mountStruct{m}
	}
	if m.options.Value.Plain().Op == ir.Param {
		for _, f := range s.FramesPassing(m.options.Value) {
			all = append(all, mountStruct{source: inFrame(m.source, f), target: inFrame(m.target, f), options: inFrame(m.options, f)})
		}
	} else {
		all = m.rows(s)
	}
	if len(all) == 0 {
		return []mountStruct{m}
	}
	return all
}

func inFrame(ref valueflow.Ref, f *program.Frame) valueflow.Ref {
	ref.Frame = f
	return ref
}

// rows returns a mount for each struct of the program's own that the source and the options, or else the target, are both copied from.
func (m mountStruct) rows(s *check.Subject) (rows []mountStruct) {
	source, target, options := ownFieldOf(s, m.source), ownFieldOf(s, m.target), ownFieldOf(s, m.options)
	other := options
	if m.options.Value == nil {
		other = target
	}
	if source == nil || other == nil || source.Owner != other.Owner {
		return nil
	}
	for _, w := range s.WritesOf(source) {
		// A row is a literal. What is set later says nothing of the options beside it.
		if structSetBy(w) == nil || !w.IsLocal() {
			continue
		}
		row := mountStruct{source: valueflow.Ref{Value: w.Value}, holder: structSetBy(w)}
		for _, store := range siblingsOf(w.At) {
			switch store.Args[0].Symbol {
			case target:
				row.target.Value = store.Args[1]
			case options:
				row.options.Value = store.Args[1]
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// ownFieldOf returns the field of the program's own that a value is read from, or nil.
func ownFieldOf(s *check.Subject, ref valueflow.Ref) *program.Symbol {
	if ref.Value == nil {
		return nil
	}
	last := s.PlaceOf(ref.Value).Path.LastField()
	if last == nil || last.Rest != nil || last.Head.Owner == nil {
		return nil
	}
	return last.Head
}

// isReadOnly reports whether a flag is always set, or a list of options may hold the read-only one.
func isReadOnly(s *check.Subject, options valueflow.Ref) bool {
	if options.Value == nil {
		return false
	}
	if options.Value.Type.Kind != ir.Bool {
		return slices.ContainsFunc(s.Words(options), meansReadOnly)
	}
	values, complete := s.Constants(options)
	return complete && !slices.Contains(values, 0)
}
