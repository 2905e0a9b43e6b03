package libtest

import (
	"slices"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/model"
)

// TestBuiltinRowsNameRealSymbols guards against a misspelt row, which would silently describe nothing.
func TestBuiltinRowsNameRealSymbols(t *testing.T) {
	libs := downloadLibraries(t)
	for _, row := range model.Builtin().Rows() {
		if slices.Contains(row.Packages, "*") {
			continue
		}
		found := map[string]bool{}
		for _, path := range row.Packages {
			decls := libs.declarations(path)
			described := false
			for _, symbol := range row.Symbols {
				decl, ok := decls[symbol]
				if _, hasType := decls[strings.TrimSuffix(symbol, ".*")]; hasType || symbol == "*" {
					found[symbol], described = true, true
				}
				for _, operand := range operandsOf(row) {
					if ok && !decl.has(operand) {
						t.Errorf("%s.%s has no operand %+v (effect %q, source %q)", path, symbol, operand, row.Effect, row.Source)
					}
				}
			}
			if !described {
				t.Errorf("%s has none of %v", path, row.Symbols)
			}
		}
		for _, symbol := range row.Symbols {
			if !found[symbol] {
				t.Errorf("%s is in none of %v", symbol, row.Packages)
			}
		}
	}
}

func operandsOf(row *model.Row) []model.Operand {
	operands := append([]model.Operand{row.Subject, row.Key, row.Flags, row.Yields}, row.Data...)
	for _, condition := range row.When {
		operands = append(operands, condition.Operand)
	}
	for _, flow := range slices.Concat(row.Same, row.Derived) {
		operands = append(operands, flow.From, flow.To)
	}
	return operands
}

// has accepts any operand of a field: a row may describe fields beside calls.
func (d declaration) has(o model.Operand) bool {
	if d.function == nil {
		return true
	}
	switch o.Kind {
	case model.Receiver:
		return d.method
	case model.Argument:
		return o.Index < d.function.Params.NumFields()
	case model.Rest: // it may be empty
		return o.Index <= d.function.Params.NumFields()
	case model.Result:
		return o.Index < d.function.Results.NumFields()
	case model.Callback:
		return d.function.Params.NumFields() > 0
	}
	return true
}
