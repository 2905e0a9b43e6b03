package policy

import (
	"regexp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// A Test is a lookup or a comparison.
type Test struct {
	Table *program.Value // the container, if it is a lookup
	Key   *program.Value
	Sides []*program.Value // otherwise, what is compared
}

// TestAt returns the lookup or comparison that an instruction makes.
func (r *Enforcement) TestAt(ref valueflow.Ref) (test Test, ok bool) {
	switch v := ref.Value; v.Op {
	case ir.Index:
		table, key := v.Args[0], v.Args[1]
		isPosition := key.Op == ir.Const || key.IsCounter()
		return Test{Table: table, Key: key}, table.Type.Kind == ir.Map || !isPosition
	case ir.Binary:
		compares := v.Type.Kind == ir.Bool || v.Text() == "&"
		return Test{Sides: v.Args}, compares && v.Args[1].Mode&ir.Nil == 0
	case ir.Call, ir.Invoke, ir.Extract:
		call, _ := v.Source()
		if !call.IsOpaque() || call.Op == ir.Apply {
			break
		}
		if row := r.Row(call, ref.Frame, model.Lookup, model.Search); row != nil {
			return Test{Table: call.Operand(row.Subject), Key: call.Operand(row.Key)}, true
		}
		if v.Op == ir.Extract && takesInterfaceFirst(call) {
			break // as in fs.Glob(fsys, pattern): it asks a device, and compares nothing
		}
		compares := isLibraryPredicate(v, call) || isOrdering(v)
		return Test{Sides: call.Args}, compares && r.Row(call, ref.Frame, model.Exchange, model.Insert, model.Replace) == nil
	}
	return Test{}, false
}

func takesInterfaceFirst(call *program.Value) bool {
	return len(call.Args) > 0 && call.Args[0].Type.Kind == ir.Interface && call.Mode&ir.Receiver == 0
}

// isLibraryPredicate reports whether result is a boolean that a call computes from two or more operands, with no callback.
func isLibraryPredicate(result, call *program.Value) bool {
	return result.Type.Kind == ir.Bool && len(call.Args) >= 2 && len(call.Callbacks()) == 0
}

// isOrdering reports whether a library call compares two like values for a callback, as in a binary search.
func isOrdering(call *program.Value) bool {
	if call.Type.Kind != ir.Int || len(call.Args) != 2 || call.Args[0].Type != call.Args[1].Type {
		return false
	}
	return call.Func().Parent != nil && slices.ContainsFunc(call.Users(), func(user *program.Value) bool { return user.Op == ir.Return })
}

// A pair is one way to read a test: which operand is the rules, and which the subject.
type pair struct{ rules, subject *program.Value }

// pairs returns the ways to read a test that the form of its operands allows.
func (t Test) pairs() (pairs []pair) {
	if t.Table != nil {
		if canBeSubject(t.Key) && t.Table.Type.Kind != ir.String {
			pairs = append(pairs, pair{t.Table, t.wholeKey()})
		}
		// A policy engine is asked about a map of attributes.
		if attributes := t.Key.Plain(); attributes.Op == ir.Alloc && attributes.Type.Kind == ir.Map {
			for _, entry := range attributes.Users() {
				if entry.Op == ir.Update && canBeSubject(entry.Args[2].Plain()) {
					pairs = append(pairs, pair{t.Table, entry.Args[2].Plain()})
				}
			}
		}
		return pairs
	}
	for _, rules := range t.Sides {
		for _, subject := range t.Sides {
			if rules != subject && canBeRules(rules) && canBeSubject(subject) {
				pairs = append(pairs, pair{rules, subject})
			}
		}
	}
	return pairs
}

// wholeKey returns the key of a lookup or, if a loop looks it up letter by letter as in a trie, the text that it is taken from.
func (t Test) wholeKey() *program.Value {
	letter, _ := t.Key.Source()
	if letter.Op == ir.Load {
		letter = letter.Args[0]
	}
	isElement := letter.Op == ir.Index || letter.Op == ir.Element
	if !isElement || letter.Block.Loop() == nil {
		return t.Key
	}
	text := letter.Args[0]
	if text.Op == ir.Convert {
		text = text.Args[0]
	}
	if text.Type.Kind != ir.String {
		return t.Key
	}
	if node := t.Table.Type.Elem; node == nil || node.Kind != ir.Pointer {
		return t.Key
	}
	return text
}

func canBeRules(v *program.Value) bool {
	switch {
	case v.Op == ir.Const:
		return isHostName(v.Text())
	case v.IsBuiltin("len"), v.IsCounter(), v.Type.IsError():
		return false
	}
	return v.Plain().Type.Kind != ir.Bool
}

// isHostName reports whether a constant has the form of a domain, a suffix of one, or an address.
func isHostName(text string) bool { return hostName.MatchString(text) }

var hostName = regexp.MustCompile(`^(\*?\.)?[\w-]+(\.[\w-]+)+\.?([:/]\d+)?$|^(\w+://[\w-]+\.|\.?localhost$|\.internal\.?$)`)

// canBeSubject rules out what is compared by identity, which no destination is.
func canBeSubject(v *program.Value) bool {
	switch t := v.Type; {
	case v.Op == ir.Const, v.IsBuiltin("len"), v.IsCounter():
		return false
	case v.Plain().Type.IsAny():
		return false
	case t.Kind == ir.Bool, t.Kind == ir.Float, t.IsError(), t.In(model.Connection):
		return false
	default:
		return t.Kind != ir.Pointer || t.IsLibrary() || t.Elem.Kind != ir.Struct
	}
}

// holdsFlags reports whether a test asks a set, or a table of verdicts, about a key.
func (t Test) holdsFlags() bool {
	if t.Table == nil || t.Table.Type.Elem == nil {
		return false
	}
	switch elem := t.Table.Type.Elem; elem.Kind {
	case ir.Bool:
		return true
	case ir.Struct:
		return len(elem.Fields) == 0 && !elem.IsLibrary()
	case ir.Int:
		if elem.Symbol != nil {
			return true
		}
	}
	return t.Table.Type.Kind == ir.Slice && t.Table.Type.Elem == t.Key.Type
}
