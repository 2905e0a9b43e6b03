// This program runs generated runtimes with a tool that overwrites all that it can reach.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"reflect"
	"slices"
)

func main() {
	var changed []bool
	for _, trial := range trials {
		changed = append(changed, trial())
	}
	if err := json.NewEncoder(os.Stdout).Encode(changed); err != nil {
		log.Fatal(err)
	}
}

// changes reports whether a verdict is another once the tool has run.
func changes(allows func(host string) bool, invoke func()) (changed bool) {
	if !allows("good.example") {
		log.Fatal("the runtime is wrong before the tool has run")
	}
	invoke()
	// The decision panics on a pointer or an interface that the tool has cleared.
	defer func() { changed = changed || recover() != nil }()
	return !allows("good.example")
}

type tool[T any] struct{ needs T }

func (t *tool[T]) Needs() T { return t.needs }

func (t *tool[T]) Run(input any) {
	if ctx, ok := input.(context.Context); ok {
		input = ctx.Value("data")
	}
	writes := append(reach(reflect.ValueOf(input), false), reach(reflect.ValueOf(t.needs), true)...)
	// Innermost first, while the way there is still whole.
	for _, write := range slices.Backward(writes) {
		write()
	}
}

// reach returns the writes that clear all the memory that v leads to.
// Unexported fields hide nothing that the tool has built itself.
func reach(v reflect.Value, built bool) (writes []func()) {
	if !v.IsValid() {
		return nil
	}
	if v.CanSet() && v.Kind() != reflect.Struct {
		writes = append(writes, v.SetZero)
	}
	var parts []reflect.Value
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		parts = append(parts, v.Elem())
	case reflect.Map:
		writes = append(writes, v.Clear)
		fallthrough
	case reflect.Slice, reflect.Array:
		for _, element := range v.Seq2() {
			parts = append(parts, element)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				parts = append(parts, value)
			} else if built {
				parts = append(parts, reflect.NewAt(field.Type, value.Addr().UnsafePointer()).Elem())
			}
		}
	case reflect.Chan:
		message, _ := v.TryRecv()
		parts = append(parts, message)
	case reflect.Func:
		parts = v.Call(nil)
	}
	for i := range v.NumMethod() {
		parts = append(parts, v.Method(i))
	}
	for _, part := range parts {
		writes = append(writes, reach(part, built)...)
	}
	return writes
}
