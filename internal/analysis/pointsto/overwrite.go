package pointsto

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// This file holds the one flow-sensitive part of the analysis. A deep copy is
// written as a shallow copy whose references are then replaced:
//
//	c := *p
//	c.Hosts = slices.Clone(c.Hosts)
//
// The replaced parts are left out of the copy, and the reads that come before
// the replacement are sent to the original instead.

// An access is a read or write within an object that its own function has made.
type access struct {
	at   *program.Value
	root *program.Value
	path path
}

// An overwrite is what is known of one shallow copy. Its paths start at the copy.
type overwrite struct {
	replaced   []path
	earlyReads []access
}

// overwrites holds the overwrites of one function, by the instruction that copies.
type overwrites map[*program.Value]*overwrite

// overwritten returns the parts of a copy that are replaced at once, and lets earlier reads of them see the original.
func (a *Analysis) overwritten(in *instance, copying *program.Value, original *node) []path {
	found, known := a.overwrites[in.fn]
	if !known {
		found = findOverwrites(in.fn)
		a.overwrites[in.fn] = found
	}
	o := found[copying]
	if o == nil {
		return nil
	}
	for _, read := range o.earlyReads {
		to := in.yield(read.at, 0)
		a.watch(original, func(l *Location) {
			for _, step := range read.path {
				if l != nil {
					l = a.child(l, step, nil)
				}
			}
			a.load(to, l)
		})
	}
	return o.replaced
}

func findOverwrites(fn *program.Func) overwrites {
	var copies []access
	writes, reads := map[*program.Value][]access{}, map[*program.Value][]access{}
	for _, v := range fn.Values {
		at := accessOf(v, writes)
		switch {
		case at.root == nil:
		case v.IsCall():
			copies = append(copies, at)
		case v.Op == ir.Store || v.Op == ir.Update:
			writes[at.root] = append(writes[at.root], at)
			if v.Op == ir.Store && isAggregate(v.Args[1].Type) {
				copies = append(copies, at)
			}
		default:
			reads[at.root] = append(reads[at.root], at)
		}
	}
	found := overwrites{}
	for _, copied := range copies {
		for _, write := range writes[copied.root] {
			if rest, within := write.path.cut(copied.path); within && len(rest) > 0 && replaces(write, copied, rest) {
				if found[copied.at] == nil {
					found[copied.at] = new(overwrite)
				}
				found[copied.at].add(copied, write, reads[copied.root])
			}
		}
	}
	return found
}

func replaces(write, copied access, rest path) bool {
	if slices.Contains(rest, program.Elem) && write.at.Block.Loop() == nil {
		return false
	}
	if copied.root.Op == ir.Alloc && leaksBefore(copied.root, write.path, write.at) {
		return false
	}
	return write.at.AlwaysFollows(copied.at)
}

// leaksBefore reports whether other code may get an address, and so read what lies at a path below it, before a write is made.
func leaksBefore(address *program.Value, below path, write *program.Value) bool {
	return slices.ContainsFunc(address.Users(), func(user *program.Value) bool {
		switch {
		case user.Mode&ir.Address != 0:
			return len(below) > 0 && stepOf(user) == below[0] && leaksBefore(user, below[1:], write)
		case user.Op == ir.Load, user.Op == ir.Store && user.Args[1] != address:
			return false
		}
		return user.Precedes(write)
	})
}

func (o *overwrite) add(copied, write access, reads []access) {
	replaced, _ := write.path.cut(copied.path)
	o.replaced = append(o.replaced, replaced)
	for _, read := range reads {
		rest, within := read.path.cut(copied.path)
		if !within || !rest.overlaps(replaced) {
			continue
		}
		if read.at.Dominates(write.at) || read.at.Precedes(write.at) && !write.at.Precedes(read.at) {
			o.earlyReads = append(o.earlyReads, access{at: read.at, path: rest})
		}
	}
}

// accessOf returns the reference or aggregate that v reads, writes or copies. Its root is nil if there is none.
func accessOf(v *program.Value, writes map[*program.Value][]access) access {
	var target *program.Value
	var last path
	switch {
	case v.Op == ir.Store && isTracked(v.Args[1].Type), v.Op == ir.Load && isTracked(v.Type):
		target = v.Args[0]
	case v.Op == ir.Update && isTracked(v.Args[2].Type):
		target, last = v.Args[0], path{program.Elem}
	case v.Op == ir.Element, v.Op == ir.Index && v.Mode&ir.Address == 0:
		if types := v.ResultTypes(); len(types) > 0 && isTracked(types[0]) {
			target, last = v.Args[0], path{program.Elem}
		}
	case v.Op == ir.Call:
		target = copyTarget(v)
	}
	if target == nil {
		return access{}
	}
	root, steps := placeOf(target, writes)
	return access{v, root, append(steps, last...)}
}

// copyTarget returns the collection that a library call fills with the elements of another, or nil.
func copyTarget(call *program.Value) *program.Value {
	for _, row := range call.Symbol.Rows {
		for _, f := range row.Same {
			if f.From.Elem && f.To.Elem && f.To.Kind != model.Callback {
				return call.Operand(f.To)
			}
		}
	}
	return nil
}

// placeOf returns the new object that an address or collection lies in, and the way from there.
// It sees through a reference that the function has itself just stored in such an object.
func placeOf(v *program.Value, writes map[*program.Value][]access) (root *program.Value, steps path) {
	switch {
	case v.Op == ir.Alloc, v.Op == ir.Call && copyTarget(v) == v:
		return v, nil
	case v.Op == ir.Copy:
		return placeOf(v.Args[0], writes)
	case v.Mode&ir.Address != 0:
		root, steps = placeOf(v.Args[0], writes)
		return root, append(steps, stepOf(v))
	case v.Op == ir.Load && !isAggregate(v.Type):
		holder, at := placeOf(v.Args[0], writes)
		for _, write := range slices.Backward(writes[holder]) {
			if write.at.Op == ir.Store && slices.Equal(write.path, at) && write.at.Dominates(v) {
				return placeOf(write.at.Args[1], writes)
			}
		}
	}
	return nil, nil
}

func (p path) cut(prefix path) (rest path, ok bool) {
	if len(p) < len(prefix) || !slices.Equal(p[:len(prefix)], prefix) {
		return nil, false
	}
	return p[len(prefix):], true
}

func (p path) overlaps(q path) bool {
	n := min(len(p), len(q))
	return slices.Equal(p[:n], q[:n])
}
