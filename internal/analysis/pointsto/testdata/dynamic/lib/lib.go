// Package lib makes dynamic calls whose targets only its importer knows.
package lib

type Speaker interface{ Speak() }

type Loud interface {
	Speaker
	Shout()
}

func Call(s Speaker) {
	s.Speak() // want Cat.Speak, Dog.Speak
}

type Hooks struct {
	Before, After func()
	ByName        map[string]func(int)
	Queue         chan Speaker
}

func (h *Hooks) Run() {
	h.Before()       // want before
	h.After()        // want Dog.Speak, after
	h.ByName["x"](0) // want numbered
	(<-h.Queue).Speak()
}

// Wrapper takes its method from an interface.
type Wrapper struct{ Speaker }

type Base struct{}

func (Base) Speak() {}

func Twice(f func(string)) func(string) {
	return func(s string) {
		f(s) // want named
	}
}

func Apply[T any](x T, f func(T)) { f(x) }

func SpeakAll[S Speaker](all []S) {
	for _, s := range all {
		s.Speak()
	}
}

type Cell[T any] struct{ value T }

func (c *Cell[T]) Set(x T) { c.value = x }
func (c *Cell[T]) Get() T  { return c.value }

type Echo[T any] struct{}

func (Echo[T]) Speak() {}

func Unbox(x any) {
	if s, ok := x.(Loud); ok {
		s.Shout() // want Lion.Shout
	}
}

func Choose(a, b Speaker, first bool) (Speaker, error) {
	if first {
		return a, nil
	}
	return b, nil
}

var Default func(bool)

func RunDefault() {
	defer Default(true) // want flagged
}

func Fill(into *Speaker, s Speaker) { *into = s }
