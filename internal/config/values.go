package config

import (
	"fmt"
	"go/build"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/rule"
	"github.com/policylint/policylint/internal/text/suggest"
)

// A Selector is a rule id or the name of a pass.
type Selector string

// UnmarshalText refuses a word that is neither.
func (s *Selector) UnmarshalText(text []byte) error {
	valid := append(rule.IDs(), rule.Aliasing, rule.MutableKey, rule.LedgerOrder)
	return oneOf(s, "rule or pass", string(text), valid)
}

// A Role is a part that code can be declared to play.
type Role string

// UnmarshalText refuses an unknown role.
func (r *Role) UnmarshalText(text []byte) error {
	return oneOf(r, "role", string(text), ir.Roles)
}

func oneOf[T ~string](into *T, kind, word string, valid []string) error {
	switch {
	case slices.Contains(valid, word):
		*into = T(word)
		return nil
	case strings.Contains(word, ","):
		return fmt.Errorf("%.80q is read as one %s; write a list as [a, b]", word, kind)
	}
	return suggest.Unknown(kind, word, valid)
}

// A Symbol names a declaration by import path: path.Name, path.Type.Field,
// (path.Type).Method or (*path.Type).Method.
type Symbol string

// UnmarshalText refuses a malformed symbol.
func (s *Symbol) UnmarshalText(text []byte) error {
	if err := new(inventory.Symbol).UnmarshalText(text); err != nil {
		return err
	}
	*s = Symbol(text)
	return nil
}

// An ImportPattern is an import path in which "..." stands for any text, as for the go command.
type ImportPattern string

var importPatternSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^` + inventory.ImportPathSyntax + `$`)
})

// UnmarshalText refuses a pattern that could match no import path.
func (p *ImportPattern) UnmarshalText(text []byte) error {
	switch pattern := string(text); {
	case strings.Contains(pattern, ","):
		return fmt.Errorf("%.80q is read as one pattern; write a list as [a, b]", pattern)
	case build.IsLocalImport(pattern), !importPatternSyntax().MatchString(strings.ReplaceAll(pattern, "...", "x")):
		return fmt.Errorf("malformed import path pattern %.200q; write a full path such as example.com/app/... or example.com/app/gen", pattern)
	}
	*p = ImportPattern(text)
	return nil
}

// matches lets "a/..." match "a" too.
func (p ImportPattern) matches(path string) bool {
	expr := strings.ReplaceAll(regexp.QuoteMeta(string(p)), `\.\.\.`, `.*`)
	if prefix, ok := strings.CutSuffix(expr, `/.*`); ok {
		expr = prefix + `(/.*)?`
	}
	return regexp.MustCompile(`^` + expr + `$`).MatchString(path)
}

// slashed lets a config that was written on Windows mean the same everywhere.
func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }
