package dynamic

import "github.com/policylint/policylint/internal/analysis/pointsto/testdata/dynamic/lib"

type (
	Cat    struct{}
	Dog    struct{}
	Cow    struct{}
	Owl    struct{}
	Fox    struct{}
	Lion   struct{}
	Unused struct{}
	Heir   struct{ lib.Base }
	Voice  func()
)

func (Cat) Speak()     {}
func (*Dog) Speak()    {}
func (Cow) Speak()     {}
func (Owl) Speak()     {}
func (Fox) Speak()     {}
func (Lion) Speak()    {}
func (Lion) Shout()    {}
func (Unused) Speak()  {}
func (v Voice) Speak() { v() }

func before()       {}
func after()        {}
func voiced()       {}
func numbered(int)  {}
func named(string)  {}
func flagged(bool)  {}
func sized(float64) {}

func Interfaces(first bool) {
	lib.Call(Cat{})
	lib.Call(&Dog{})
	s, _ := lib.Choose(Cow{}, Voice(voiced), first)
	s.Speak() // want Cow.Speak, Voice.Speak
	lib.Unbox(Lion{})
	var filled lib.Speaker
	lib.Fill(&filled, Owl{})
	filled.Speak()
}

func Fields(d *Dog) {
	h := &lib.Hooks{Before: before, After: after, ByName: map[string]func(int){"x": numbered}, Queue: make(chan lib.Speaker, 1)}
	h.After = d.Speak
	h.Queue <- Owl{}
	h.Run()
	lib.Default = flagged
}

func Closures() {
	lib.Twice(named)("x") // want Twice$1
	var later func()
	set := func() { later = after }
	set()
	go later() // want after
}

func run(f func())            { f() }
func runOn(f func(Cow))       { f(Cow{}) }
func runVia(f func(lib.Loud)) { f(Lion{}) }

func MethodValues() {
	var s lib.Speaker = Fox{}
	run(s.Speak)
	runOn(Cow.Speak)
	runVia(lib.Loud.Shout)
}

func speak(s lib.Speaker) { s.Speak() }

func Embedding() {
	speak(Heir{})
	speak(lib.Wrapper{Speaker: Cow{}})
}

func Generics() {
	lib.Apply(1.5, sized)
	lib.SpeakAll([]Fox{{}})
	speak(lib.Echo[int]{})
	var c lib.Cell[lib.Speaker]
	c.Set(Cat{})
	c.Get().Speak()
}
