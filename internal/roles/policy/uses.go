package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// uses holds what one function does with a value, and with all that depends on it.
type uses struct {
	branches   map[*program.Block]bool
	isReturned bool
	isSent     bool // on a channel, or by a write to a stream
}

// usesOf returns the forward slice of v within its function. It follows the
// branches on v to the flags, modes and errors that they choose, but to no other data.
func (r *Enforcement) usesOf(v *program.Value) uses {
	u := uses{branches: map[*program.Block]bool{}}
	seen := map[*program.Value]bool{}
	var follow func(*program.Value)
	follow = func(v *program.Value) {
		if seen[v] {
			return
		}
		seen[v] = true
		switch v.Op {
		case ir.If:
			u.branches[v.Block] = true
			for _, chosen := range r.choices.Get(v.Block, func() []*program.Value { return r.chosenBy(v.Block) }) {
				follow(chosen)
			}
		case ir.Return:
			u.isReturned = u.isReturned || len(v.Args) > 0
		case ir.Send, ir.Select:
			u.isSent = true
		case ir.Store, ir.Update:
			if root := r.PlaceOf(v.Args[0]).Root; root.Op == ir.Alloc && root.Func() == v.Func() {
				follow(root)
			} else if answeredWith(v) != nil {
				u.isSent = true
			}
		}
		if r.writesAnswer(v) {
			u.isSent = true
		}
		for _, user := range v.Users() {
			if !user.IsCall() || len(user.ResultTypes()) < 2 || r.Row(user, nil, model.Write) != nil {
				follow(user)
			}
		}
	}
	follow(v)
	return u
}

// writesAnswer reports whether v writes to a stream. A plain io.Writer is assumed to be for printing, and does not count.
func (r *Enforcement) writesAnswer(v *program.Value) bool {
	if sendsBytes(v) {
		return true
	}
	row := r.Row(v, nil, model.Write)
	return row != nil && !v.Operand(row.Subject).Plain().Type.Is("io", "Writer")
}

// chosenBy returns the returns, phis and stores of constants that the branch at the end of b chooses among.
func (r *Enforcement) chosenBy(b *program.Block) (chosen []*program.Value) {
	dependsOnB := func(c *program.Block) bool {
		return c == b || slices.ContainsFunc(c.AllControls(), func(e program.Edge) bool { return e.From == b })
	}
	resultsDiffer := r.resultsDiffer(b)
	isChosen := func(v *program.Value) bool {
		switch v.Op {
		case ir.Return:
			return resultsDiffer && dependsOnB(v.Block)
		case ir.Phi:
			return mayBeVerdict(v) && v.Block.Dominator().Dominates(b) && slices.ContainsFunc(v.Block.Preds, dependsOnB)
		case ir.Store:
			if isResult(r.PlaceOf(v.Args[0]).Root) && dependsOnB(v.Block) {
				return true
			}
			if v.Args[1].Op != ir.Const || setsLibraryText(v) {
				return false
			}
			return slices.ContainsFunc(v.Block.Gates(), func(e program.Edge) bool { return e.From == b })
		}
		return r.answersBothWays(b, v)
	}
	for _, v := range b.Func.Values {
		if isChosen(v) {
			chosen = append(chosen, v)
		}
	}
	return chosen
}

// setsLibraryText reports whether a store puts a text in a library's struct, such as the scheme of a URL.
func setsLibraryText(store *program.Value) bool {
	target := store.Args[0]
	return target.Op == ir.Field && !target.IsOwnField() && store.Args[1].Type.Kind == ir.String
}

// mayBeVerdict reports whether a phi may choose among verdicts, and not among texts or a library's objects.
func mayBeVerdict(phi *program.Value) bool {
	switch t := phi.Type; {
	case phi.IsCounter():
		return false
	case t.Kind == ir.String && t.Symbol == nil:
		return slices.ContainsFunc(phi.Args, func(arg *program.Value) bool { return arg.Op == ir.Const })
	default:
		return t.IsBasic() || t.IsError() || !t.IsLibrary()
	}
}

// answersBothWays reports whether a write to a connection is made on one outcome of a branch, and another to the same on the other.
func (r *Enforcement) answersBothWays(b *program.Block, write *program.Value) bool {
	answers := func(v *program.Value) bool {
		if sendsBytes(v) {
			return true
		}
		return r.Row(v, nil, model.Write) != nil && isConnection(v.Args[0])
	}
	if write.Block != b.Succs[0] || !answers(write) {
		return false
	}
	return slices.ContainsFunc(b.Succs[1].Values, func(v *program.Value) bool {
		return answers(v) && r.PlaceOf(v.Args[0]) == r.PlaceOf(write.Args[0])
	})
}

// sendsBytes reports whether v has the form conn.Method(bytes), with the count of bytes dropped.
func sendsBytes(v *program.Value) bool {
	if !v.IsCall() || len(v.Args) != 2 {
		return false
	}
	return isConnection(v.Args[0]) && isBytes(v.Args[1].Type) && v.Result(0) == nil
}
