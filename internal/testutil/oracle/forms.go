package oracle

// The generated programs never fail: no reference is nil, a slice has two elements
// or more, a map has the key "k", and a channel is never empty.

// A form is an expression of a type. In its text, «T» stands for a variable of type T, and «» for a new source.
type form struct{ result, text string }

const (
	text = "string"
	cell = "*Cell§"
)

// The first form of each type makes a value of simpler ones.
var expressions = []form{
	{text, `«»`},
	{text, `«string» + «string»`},
	{text, `«*Cell§».text`},
	{text, `«*Cell§».next.text`},
	{text, `«Pair§».text`},
	{text, `«*Outer§».text`},
	{text, `«[]string»[1]`},
	{text, `*«*string»`},
	{text, `«*Box§[string]».Get()`},
	{text, `same§(«string»)`},
	{text, `string([]byte(«string»))`},
	{text, `keyOf§(«map[string]*Cell§»)`},

	{cell, `newCell§(«»)`},
	{cell, `&Cell§{«», «*Cell§»}`},
	{cell, `«*Cell§».next`},
	{cell, `«*Cell§».clone()`},
	{cell, `last§(«*Cell§», 2)`},
	{cell, `global§`},
	{cell, `«Pair§».left`},
	{cell, `«Pair§».Right()`},
	{cell, `«*Outer§».right`},
	{cell, `«*Outer§».list[0]`},
	{cell, `&«*Outer§».inline`},
	{cell, `«[]*Cell§»[1]`},
	{cell, `«[2]*Cell§»[0]`},
	{cell, `«[]Pair§»[0].left`},
	{cell, `«map[string]*Cell§»["k"]`},
	{cell, `peek§(«chan *Cell§»)`},
	{cell, `«Holder§».Get()`},
	{cell, `open§(«any»)`},
	{cell, `«func() *Cell§»()`},
	{cell, `*«**Cell§»`},
	{cell, `«*Box§[*Cell§]».Get()`},
	{cell, `«*Box§[Pair§]».Get().right`},
	{cell, `same§(«*Cell§»)`},
	{cell, `second§(both§(«*Cell§», «*Cell§»))`},

	{"Pair§", `Pair§{«*Cell§», «*Cell§», «string»}`},
	{"Pair§", `«Pair§».swapped()`},
	{"Pair§", `«*Outer§».Pair§`},
	{"Pair§", `same§(«Pair§»)`},
	{"Pair§", `«[]Pair§»[1]`},
	{"*Outer§", `&Outer§{«Pair§», «[]*Cell§», *«*Cell§»}`},
	{"*Outer§", `«*Outer§».shallow()`},
	{"*Outer§", `«*Outer§».deep()`},

	{"[]string", `[]string{«string», «»}`},
	{"[]string", `append(«[]string», «string»)`},
	{"[]*Cell§", `[]*Cell§{«*Cell§», «*Cell§»}`},
	{"[]*Cell§", `append(«[]*Cell§», «*Cell§»)`},
	{"[]*Cell§", `slices.Clone(«[]*Cell§»)`},
	{"[]*Cell§", `«[2]*Cell§»[:]`},
	{"[]*Cell§", `«*Outer§».list`},
	{"[]*Cell§", `apply§(«[]*Cell§», (*Cell§).clone)`},
	{"[2]*Cell§", `[2]*Cell§{«*Cell§», «*Cell§»}`},
	{"[]Pair§", `[]Pair§{«Pair§», «Pair§»}`},
	{"[]Pair§", `slices.Clone(«[]Pair§»)`},
	{"map[string]*Cell§", `map[string]*Cell§{"k": «*Cell§»}`},
	{"map[string]*Cell§", `maps.Clone(«map[string]*Cell§»)`},
	{"chan *Cell§", `newChan§(«*Cell§»)`},

	{"Holder§", `&Slot§{«*Cell§»}`},
	{"Holder§", `«*Outer§»`},
	{"Holder§", `Wrapper§{«Holder§»}`},
	{"Holder§", `«*Box§[*Cell§]»`},
	{"any", `any(«*Cell§»)`},
	{"any", `any(«Pair§»)`},
	{"any", `any(«Holder§»)`},

	{"func() *Cell§", `func() *Cell§ { return «*Cell§» }`},
	{"func() *Cell§", `«Holder§».Get`},
	{"func() *Cell§", `«Pair§».Right`},
	{"func() *Cell§", `constant§(«*Cell§»)`},
	{"func(*Cell§)", `func(c *Cell§) { «*Cell§» = c }`},
	{"func(*Cell§)", `«Holder§».Set`},
	{"func(*Cell§)", `«*Outer§».Set`},

	{"**Cell§", `&«*Cell§»`},
	{"**Cell§", `&«*Cell§».next`},
	{"**Cell§", `&«Pair§».left`},
	{"**Cell§", `&«[]*Cell§»[0]`},
	{"*string", `&«string»`},
	{"*string", `&«*Cell§».text`},
	{"*Box§[string]", `newBox§(«string»)`},
	{"*Box§[*Cell§]", `newBox§(«*Cell§»)`},
	{"*Box§[Pair§]", `newBox§(«Pair§»)`},
}

var effects = []string{
	`«*Cell§».text = «»`,
	`«*Cell§».text = «string»`,
	`«*Cell§».next = «*Cell§»`,
	`*«*Cell§» = *«*Cell§»`,
	`«*Cell§».rename(«string»)`,
	`global§ = «*Cell§»`,
	`«Pair§».left = «*Cell§»`,
	`«*Outer§».Pair§ = «Pair§»`,
	`«*Outer§».right = «*Cell§»`,
	`«*Outer§».list = «[]*Cell§»`,
	`«[]string»[1] = «string»`,
	`«[]*Cell§»[1] = «*Cell§»`,
	`«[2]*Cell§»[0] = «*Cell§»`,
	`«[]Pair§»[0].left = «*Cell§»`,
	`copy(«[]*Cell§», «[]*Cell§»)`,
	`for _, c := range «[]*Cell§» { c.text = «string» }`,
	`«map[string]*Cell§»["k"] = «*Cell§»`,
	`«map[string]*Cell§»[«string»] = «*Cell§»`,
	`select { case «chan *Cell§» <- «*Cell§»: default: }`,
	`«Holder§».Set(«*Cell§»)`,
	`«func(*Cell§)»(«*Cell§»)`,
	`*«**Cell§» = «*Cell§»`,
	`*«*string» = «string»`,
	`«*Box§[string]».Set(«string»)`,
	`«*Box§[Pair§]».Set(«Pair§»)`,
	`swap§(«**Cell§», «**Cell§»)`,

	// What is overwritten may have been read, or may be written again under another name.
	`{ p := «Pair§»; «*Cell§» = p.Get(); p.left = «*Cell§»; «Pair§» = p }`,
	`{ p := «Pair§»; q := &p; «*Cell§» = q.right; q.right = «*Cell§»; «Pair§» = p }`,
	`{ p := «Pair§»; q := p; p.left = «*Cell§»; «*Cell§» = q.left; «Pair§» = p }`,
	`{ c := &Cell§{"", «*Cell§»}; d := same§(c); d.text = «string»; c.text = «»; «string» = d.text }`,
	`{ c := «*Cell§»; old := c.next; c.next = «*Cell§»; «string» = old.text }`,
}

var blocks = []string{
	`if flip() {…}`,
	`for range 2 {…}`,
	`func() {…}()`,
	`func() { defer func() {…}() }()`,
}

// prelude is declared anew for each program, so that programs share nothing.
const prelude = `
type Cell§ struct { text string; next *Cell§ }
var global§ *Cell§
func newCell§(text string) *Cell§ { c := &Cell§{text: text}; c.next = c; return c }
func (c *Cell§) clone() *Cell§ { d := *c; return &d }
func (c *Cell§) rename(text string) { c.text = text }
func last§(c *Cell§, n int) *Cell§ { if n == 0 { return c }; return last§(c.next, n-1) }

type Pair§ struct { left, right *Cell§; text string }
func (p Pair§) Right() *Cell§ { return p.right }
func (p Pair§) swapped() Pair§ { p.left, p.right = p.right, p.left; return p }
func (p *Pair§) Get() *Cell§ { return p.left }
func (p *Pair§) Set(c *Cell§) { p.left = c }

type Outer§ struct { Pair§; list []*Cell§; inline Cell§ }
func (o *Outer§) shallow() *Outer§ { c := *o; return &c }
func (o *Outer§) deep() *Outer§ { c := *o; c.list = slices.Clone(c.list); c.left = o.left.clone(); return &c }

type Holder§ interface { Get() *Cell§; Set(*Cell§) }
type Slot§ struct { held *Cell§ }
func (s *Slot§) Get() *Cell§ { return s.held }
func (s *Slot§) Set(c *Cell§) { s.held = c }
type Wrapper§ struct { Holder§ }

type Box§[T any] struct { value T }
func newBox§[T any](v T) *Box§[T] { return &Box§[T]{v} }
func (b *Box§[T]) Get() T { return b.value }
func (b *Box§[T]) Set(v T) { b.value = v }

func same§[T any](v T) T { return v }
func swap§[T any](a, b *T) { *a, *b = *b, *a }
func apply§[T any](list []T, f func(T) T) (out []T) { for _, v := range list { out = append(out, f(v)) }; return out }
func both§(a, b *Cell§) (*Cell§, *Cell§) { return b, a }
func second§(_, b *Cell§) *Cell§ { return b }
func constant§(c *Cell§) func() *Cell§ { return func() *Cell§ { return c } }
func keyOf§(m map[string]*Cell§) (least string) { least = "k"; for k := range m { least = min(least, k) }; return least }
func newChan§(c *Cell§) chan *Cell§ { ch := make(chan *Cell§, 2); ch <- c; return ch }
func peek§(ch chan *Cell§) *Cell§ { c := <-ch; ch <- c; return c }
func open§(v any) *Cell§ {
	switch v := v.(type) {
	case *Cell§:
		return v
	case Pair§:
		return v.left
	}
	return v.(Holder§).Get()
}
`

// runtime is what all programs share. Keeping the cells gives each an address of its own for good.
const runtime = `package main

import ("fmt"; "maps"; "slices")

var _ = maps.Clone(map[int]int{})
var kept []any
var coin uint32

func flip() bool { coin = coin*1664525 + 1013904223; return coin>>31 == 0 }
func seeCell[T any](id int, c *T) { kept = append(kept, c); fmt.Printf("%d %p\n", id, c) }
func seeText(id int, text string) { fmt.Println(id, text) }
`
