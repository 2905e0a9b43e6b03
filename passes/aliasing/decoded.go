package aliasing

import (
	"go/token"
	"reflect"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
)

// isLeftAlone reports whether a step is a call of a decoder that cannot set the part of interest, since
// a field on the way to that is unexported, or is tagged "-" for the decoder's format.
func isLeftAlone(step *valueflow.Step) bool {
	if !step.IsDecoding() || step.Write.Row.Tag == "" {
		return false
	}
	format := step.Write.Row.Tag
	for _, field := range step.Path.Fields() {
		if field.Owner == nil || decodesItself(field.Owner, format) {
			return false
		}
		if reflect.StructTag(field.Tag).Get(format) == "-" {
			return true
		}
		// An unexported struct may be embedded, and then lends its own fields.
		if !token.IsExported(field.Base()) && field.Type != nil && field.Type.Deref().Kind != ir.Struct {
			return true
		}
	}
	return false
}

// decodesItself reports whether a decoder leaves a type to a method of its own, which may set any field.
func decodesItself(t *program.Type, format string) bool {
	return t.HasMethod("Unmarshal"+strings.ToUpper(format)) || t.HasMethod("UnmarshalText")
}

// keyOf returns the key that a field's tag gives it, or "".
func keyOf(field *program.Symbol) string {
	for _, format := range []string{"json", "yaml", "toml"} {
		if tag, ok := reflect.StructTag(field.Tag).Lookup(format); ok && tag != "-" {
			key, _, _ := strings.Cut(tag, ",")
			return key
		}
	}
	return ""
}
