package main

type (
	value interface{ eval() }
	list  struct{ items []value }
	n     struct{}

	checker interface{ check() }
	all     struct{ checkers []checker }
)

func (*list) eval() {}
func (n) eval()     {}
func (*all) check() {}

func alias(p, q any) {}

func main() {
	a, b := &list{}, &list{}
	alias(a, b) // want true
	c, d := &all{}, &all{}
	alias(c, d) // want false
	_, _ = []value{a, b}, []checker{c, d}
}

var constants = []value{
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
	n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{}, n{},
}
