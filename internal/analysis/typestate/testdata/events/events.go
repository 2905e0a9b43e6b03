// Package events lists, at each call of seen, the sequences of events that can lead there.
// A call of try adds its letter in upper case if it succeeds, and in lower case if it fails.
package events

import (
	"errors"
	"fmt"
	"os"
	"sync"
)

func do(letter string)        {}
func try(letter string) error { return os.Remove(letter) }
func seen()                   {}

func Branches(a, b bool) {
	if a {
		do("A")
	}
	if b {
		do("B")
	}
	seen() // want -, A, AB, B
}

func SameCondition(a bool) {
	if a {
		do("A")
	}
	if !a {
		do("B")
	}
	seen() // want A, B
}

func SameComparison(mode int) {
	if mode == 2 {
		do("A")
	}
	if mode != 2 {
		seen() // want -
	}
}

func Flag(a bool) {
	done := false
	if a {
		do("A")
		done = true
	}
	if done {
		seen() // want A
	}
}

type Options struct{ On bool }

func ChangedField(o *Options, a bool) {
	if o.On {
		do("A")
	}
	o.On = a
	if o.On {
		seen() // want -, A
	}
}

func Checked() {
	if try("A") != nil {
		seen() // want a
		return
	}
	seen() // want A
}

func Overwritten() {
	err := try("A")
	err = try("B")
	if err == nil {
		seen() // want AB, aB
	}
}

func Joined() {
	if errors.Join(try("A"), try("B")) == nil {
		seen() // want AB
	}
}

func wraps() error {
	if err := try("A"); err != nil {
		return fmt.Errorf("wrapped: %w", err)
	}
	return nil
}

func swallows() error {
	_ = try("B")
	return nil
}

func Callees() {
	if wraps() == nil && swallows() == nil {
		seen() // want AB, Ab
	}
}

func defers(a bool) {
	defer do("A")
	if a {
		defer do("B")
	}
	do("C")
}

func Deferred(a bool) {
	defers(a)
	seen() // want CA, CBA
}

func undoes() (err error) {
	defer func() {
		if err != nil {
			do("U")
		}
	}()
	return try("A")
}

func DeferredUndo() {
	_ = undoes()
	seen() // want A, aU
}

func Goroutine(wg *sync.WaitGroup) {
	go func() { do("A") }()
	wg.Go(func() { do("B") })
	seen() // want -
}

func Exit(a bool) {
	if a {
		do("A")
		os.Exit(1)
	}
	seen() // want -
}

func Loop(list []string) {
	for range list {
		do("A")
	}
	seen() // want -, A
	if len(list) > 0 {
		seen() // want A
	}
}

func descend(n int) {
	if n > 0 {
		do("A")
		descend(n - 1)
		do("B")
	}
}

func Recursion(n int) {
	descend(n)
	seen() // want -, AB
}
