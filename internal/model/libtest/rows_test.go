package libtest

import (
	"path"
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
			if strings.HasPrefix(path, "*/") {
				continue // a fork of one of the others
			}
			described := false
			for _, symbol := range row.Symbols {
				for name, decl := range libs.matching(path, symbol) {
					lacking := slices.DeleteFunc(operandsOf(row), decl.has)
					if len(lacking) == 0 {
						found[symbol], described = true, true
					} else if name == symbol { // a wildcard may match a namesake, at whose calls the row has no effect
						t.Errorf("%s.%s has no operand %+v (effect %q, source %q)", path, name, lacking[0], row.Effect, row.Source)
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

// matching returns the declarations that a symbol of a row describes. A wildcard leaves out those that have rows of their own.
func (l *libraries) matching(pkg, symbol string) map[string]declaration {
	decls, matches := l.declarations(pkg), map[string]declaration{}
	if decl, ok := decls[symbol]; ok {
		return map[string]declaration{symbol: decl}
	}
	if symbol == "*" && len(decls) > 0 {
		return map[string]declaration{symbol: {}}
	}
	for name, decl := range decls {
		if isMatch, _ := path.Match(symbol, name); !isMatch {
			continue
		}
		rows := model.Builtin().Lookup(pkg, name)
		if slices.ContainsFunc(rows, func(row *model.Row) bool { return slices.Contains(row.Symbols, symbol) }) {
			matches[name] = decl
		}
	}
	return matches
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
