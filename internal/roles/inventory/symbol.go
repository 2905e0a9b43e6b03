package inventory

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// A Symbol names a declaration by import path: path.Name or path.Type.Member.
type Symbol string

// ImportPathSyntax is a regular expression for an import path.
const ImportPathSyntax = `[\pL\pN_~+-][\pL\pN_.~+-]*(/[\pL\pN_.~+-]+)*`

const member = `\.[\pL_][\pL\pN_]*`

var (
	// Unicode classes are slow to compile, and go vet starts a process for each package.
	symbolSyntax = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(` + ImportPathSyntax + member + `|\(\*?` + ImportPathSyntax + member + `\)` + member + `)$`)
	})
	unbracket = strings.NewReplacer("(", "", ")", "", "*", "")
)

// Plain returns text without the brackets that (*path.Type).Method has.
func Plain(text string) Symbol { return Symbol(unbracket.Replace(text)) }

// UnmarshalText refuses a malformed symbol, and drops the brackets of a method.
func (s *Symbol) UnmarshalText(text []byte) error {
	if !symbolSyntax().Match(text) {
		return fmt.Errorf("malformed symbol %.200q; write import/path.Name, import/path.Type.Field or (*import/path.Type).Method", text)
	}
	*s = Plain(string(text))
	return nil
}

// Name returns the symbol without its package, on the assumption that the last element of the path has no dot.
func (s Symbol) Name() string {
	_, name, _ := strings.Cut(s.Short(), ".")
	return name
}

// Short returns the symbol with only the last element of its path.
func (s Symbol) Short() string { return string(s[strings.LastIndexByte(string(s), '/')+1:]) }

// Package returns the import path, on the same assumption as Name.
func (s Symbol) Package() string { return strings.TrimSuffix(string(s), "."+s.Name()) }

// Base returns the last part of the symbol: the function, method or field.
func (s Symbol) Base() string { return string(s[strings.LastIndexByte(string(s), '.')+1:]) }
