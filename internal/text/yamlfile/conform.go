package yamlfile

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/policylint/policylint/internal/text/suggest"
)

// conform checks that n has the shape of t, and wraps a scalar that stands for
// a list. Errors call the value what.
//
// The decoder's KnownFields is not enough. The decoder refuses "hosts: a" for a list, which
// version 1 of the formats allows. It silently drops an empty entry, a fraction and an unquoted
// "!a". And it gives no line for the error of an UnmarshalText method.
func conform(n *yaml.Node, t reflect.Type, what string) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	target := resolve(n)
	switch {
	case isNull(target):
		return nil
	case reflect.PointerTo(t).Implements(reflect.TypeFor[yaml.Unmarshaler]()):
		if err := n.Decode(reflect.New(t).Interface()); err != nil {
			return &lineError{n.Line, err}
		}
		return nil
	case reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return conformScalar(target, t, what, "text")
	}
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return conformMapping(target, t, what)
	case reflect.Slice:
		if target.Kind == yaml.ScalarNode {
			only := *target
			*n = yaml.Node{Kind: yaml.SequenceNode, Line: n.Line, Content: []*yaml.Node{&only}}
		}
		return conformList(resolve(n), t.Elem(), what)
	case reflect.Bool:
		return conformScalar(target, t, what, "true or false")
	case reflect.String:
		return conformScalar(target, t, what, "text")
	case reflect.Interface:
		return nil
	}
	// What is left is an integer.
	if target.ShortTag() != "!!int" {
		return mismatch(target, what, "a whole number")
	}
	return conformScalar(target, t, what, "a number in range")
}

func conformScalar(n *yaml.Node, t reflect.Type, what, want string) error {
	if n.Kind != yaml.ScalarNode {
		return mismatch(n, what, want)
	}
	if n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!") {
		return errorAt(n, "%q is read as a YAML tag; put quotes around a value that starts with !", n.Tag)
	}
	err := n.Decode(reflect.New(t).Interface())
	if _, ok := errors.AsType[*yaml.TypeError](err); ok {
		return mismatch(n, what, want)
	}
	if err != nil {
		return &lineError{n.Line, err}
	}
	return nil
}

func conformList(n *yaml.Node, elem reflect.Type, what string) error {
	if n.Kind != yaml.SequenceNode {
		return mismatch(n, what, "a list")
	}
	for _, item := range n.Content {
		if isNull(item) {
			return errorAt(item, "%s has an empty entry", what)
		}
		if err := conform(item, elem, "an entry of "+what); err != nil {
			return err
		}
	}
	return nil
}

// conformMapping checks n against a struct or map type.
func conformMapping(n *yaml.Node, t reflect.Type, what string) error {
	if n.Kind != yaml.MappingNode {
		return mismatch(n, what, `"key: value" pairs`)
	}
	firstLine := make(map[string]int)
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := resolve(pair[0]), pair[1]
		if key.Kind != yaml.ScalarNode || isNull(key) {
			return mismatch(key, "a key", "text")
		}
		if line, repeated := firstLine[key.Value]; repeated {
			return errorAt(key, "the key %q is already set on line %d", key.Value, line)
		}
		firstLine[key.Value] = key.Line

		want, err := valueType(t, key, value)
		if err != nil {
			return err
		}
		if err := conform(value, want, fmt.Sprintf("%q", key.Value)); err != nil {
			return err
		}
	}
	return nil
}

// valueType returns the type that the struct or map type t stores under key.
func valueType(t reflect.Type, key, value *yaml.Node) (reflect.Type, error) {
	switch {
	case key.ShortTag() == "!!merge" && value.Kind == yaml.SequenceNode:
		return reflect.SliceOf(t), nil
	case key.ShortTag() == "!!merge":
		return t, nil
	case t.Kind() == reflect.Map:
		return t.Elem(), conform(key, t.Key(), "a key")
	}
	known := fields(t)
	if field, ok := known[key.Value]; ok {
		return field, nil
	}
	return nil, &lineError{key.Line, suggest.Unknown("key", key.Value, slices.Sorted(maps.Keys(known)))}
}

// fields returns the types of a struct's fields by their YAML keys.
func fields(t reflect.Type) map[string]reflect.Type {
	byKey := make(map[string]reflect.Type)
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		switch {
		case strings.Contains(options, "inline"):
			maps.Copy(byKey, fields(field.Type))
		case field.IsExported() && name != "-":
			byKey[cmp.Or(name, strings.ToLower(field.Name))] = field.Type
		}
	}
	return byKey
}

func mismatch(n *yaml.Node, what, want string) error {
	got := fmt.Sprintf("%.60q", n.Value)
	switch {
	case n.Kind == yaml.MappingNode:
		got = `"key: value" pairs`
	case n.Kind == yaml.SequenceNode:
		got = "a list"
	case n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		got = "the quoted text " + got
	}
	return errorAt(n, "%s must be %s, not %s", what, want, got)
}
