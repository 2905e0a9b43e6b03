package main

func from(string) {}

type Few interface{ Name() string }

type Many interface{ Name() string }

type (
	a struct{}
	b struct{}
	c struct{}
	d struct{}
)

func (a) Name() string { return "a" }
func (b) Name() string { return "b" }
func (c) Name() string { return "c" }
func (d) Name() string { return "d" }

func main() {
	for _, v := range []Few{a{}, b{}, c{}} {
		from(v.Name()) // want a, b, c
	}
	for _, v := range []Many{a{}, b{}, c{}, d{}} {
		from(v.Name()) // want a?, b?, c?, d?
	}
	for _, v := range []any{"few", a{}, b{}} {
		from(v.(string)) // want few
	}
	for _, v := range []any{"many", a{}, b{}, c{}, d{}} {
		from(v.(string)) // want many?
	}
}
