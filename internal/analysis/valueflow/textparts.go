package valueflow

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// sequences returns the elements, in order, of each list that v may be: a literal, and what is appended to it outside any loop.
func (g *Graph) sequences(v *program.Value) [][]*program.Value {
	return g.lists.Get(v, func() [][]*program.Value { return g.findSequences(v) })
}

func (g *Graph) findSequences(v *program.Value) (lists [][]*program.Value) {
	if elements, isLiteral := g.Elements(v); isLiteral {
		return [][]*program.Value{elements}
	}
	switch v = v.Plain(); {
	case v.Op == ir.Phi && !isLoopHeader(v.Block):
		for _, arg := range v.Args {
			lists = append(lists, g.sequences(arg)...)
		}
	case v.IsBuiltin("append") && len(v.Args) == 2:
		tails := g.sequences(v.Args[1])
		for _, head := range g.sequences(v.Args[0]) {
			for _, tail := range tails {
				lists = append(lists, slices.Concat(head, tail))
			}
		}
	}
	return lists[:min(len(lists), maxSpellings)]
}

func isLoopHeader(b *program.Block) bool { return slices.ContainsFunc(b.Preds, b.Dominates) }

// spellDefaults returns the texts that the setting at an origin has unless the user gives another, as a command-line flag does.
func (g *Graph) spellDefaults(origin *Step) (texts []string) {
	for _, call := range g.effects[model.Default] {
		if row := call.Symbol.Row(model.Default); g.isSetBy(origin, call, row) {
			texts = append(texts, g.spellPart(Ref{Value: call.Data(row)[0]})...)
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

func (g *Graph) isSetBy(origin *Step, call *program.Value, row *model.Row) bool {
	address := call.Operand(row.Subject)
	if address == nil {
		return origin.Site() == call
	}
	place := g.PlaceOf(address)
	if field := place.Path.LastField(); field != nil {
		read := origin.Path.LastField()
		return read != nil && read.Head == field.Head
	}
	return place.Root == g.canonical(origin.Value)
}

// asksForRepository reports whether a call runs a command, prepared in the same function, that prints the root of a repository.
func (g *Graph) asksForRepository(call *program.Value) bool {
	start := g.Row(call, nil, model.Start)
	if start == nil {
		return false
	}
	command := call.Operand(start.Subject).Plain()
	row := g.Row(command, nil, model.Command)
	if row == nil {
		return false
	}
	args, _ := g.Elements(command.Data(row)[0])
	return slices.ContainsFunc(args, func(arg *program.Value) bool { return arg.Op == ir.Const && arg.Text() == "--show-toplevel" })
}
