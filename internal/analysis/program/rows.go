package program

import (
	"slices"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// Rows returns the models that describe a library call made in frame f.
func (p *Program) Rows(call *Value, f *Frame) []*model.Row {
	if call.Op != ir.Call && call.Op != ir.Invoke {
		return nil
	}
	fails := func(row *model.Row) bool {
		// A row may have been written for another version of the library.
		return row.Effect != "" && !row.Fits(call.Mode&ir.Receiver != 0, len(call.Arguments())) ||
			slices.ContainsFunc(row.When, func(c model.Condition) bool { return !p.holds(c, call, f) })
	}
	rows := call.Symbol.Rows
	if i := slices.IndexFunc(rows, fails); i >= 0 {
		return append(slices.Clone(rows[:i]), slices.DeleteFunc(slices.Clone(rows[i+1:]), fails)...)
	}
	return rows
}

func (p *Program) holds(c model.Condition, call *Value, f *Frame) bool {
	operand := call.Operand(c.Operand)
	if operand == nil {
		return false
	}
	return c.Holds(p.Ints(operand, f))
}

// SystemConstants returns the values that constants such as O_SYNC have on the program's platform, if it has them.
func (p *Program) SystemConstants(names ...string) []int64 { return p.models.Values(names...) }

// Row returns the model that gives a call made in frame f one of the effects, or nil.
func (p *Program) Row(call *Value, f *Frame, effects ...model.Effect) *model.Row {
	wanted := func(row *model.Row) bool { return slices.Contains(effects, row.Effect) }
	if call.Symbol == nil || !slices.ContainsFunc(call.Symbol.Rows, wanted) {
		return nil
	}
	rows := p.Rows(call, f)
	if i := slices.IndexFunc(rows, wanted); i >= 0 {
		return rows[i]
	}
	return nil
}

// StoreRow returns the model that gives a store to a library's field an effect, or nil. Its conditions are on the value that is stored.
func (p *Program) StoreRow(store *Value, effect model.Effect) *model.Row {
	field := store.Args[0]
	if field.Op != ir.Field {
		return nil
	}
	row := field.Symbol.Row(effect)
	if row == nil || slices.ContainsFunc(row.When, func(c model.Condition) bool { return !c.Holds(p.Ints(store.Args[1], nil)) }) {
		return nil
	}
	return row
}

// Converts reports whether a library call only gives its arguments back in another form.
func (p *Program) Converts(call *Value) bool {
	if call.Symbol == nil {
		return false
	}
	return call.Symbol.Row(model.Convert) != nil || p.Symbol(call.Symbol.Path+" *").Row(model.Convert) != nil
}
