package property_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A statement can be printed as Go, and walked.
type statement interface {
	fmt.Stringer
	run(walk, history) endings
}

type (
	block   []statement
	jump    exit
	install struct{}
	branch  struct {
		condition
		then, otherwise block
	}
	loop struct {
		overPorts bool // or else for as long as a coin says
		body      block
	}
	call struct {
		callee  *function // nil for the record
		a, b    condition
		onError block
		route   string // a format that says how the call is made
	}
	assignment struct{ condition } // to b
)

type function struct {
	name    string
	body    block
	helpers []*function
	records int // how many calls to record are written in it and its helpers
}

type condition struct {
	text  string
	holds func(in inputs, coin bool) bool
}

var (
	isA    = condition{"a", func(in inputs, _ bool) bool { return in.a }}
	isB    = condition{"b", func(in inputs, _ bool) bool { return in.b }}
	notA   = condition{"!a", func(in inputs, _ bool) bool { return !in.a }}
	both   = condition{"a && b", func(in inputs, _ bool) bool { return in.a && in.b }}
	either = condition{"a || !b", func(in inputs, _ bool) bool { return in.a || !in.b }}
	always = condition{"true", func(inputs, bool) bool { return true }}
	filled = condition{"len(ports) > 0", func(in inputs, _ bool) bool { return in.ports > 0 }}
	toss   = condition{"coin()", func(_ inputs, coin bool) bool { return coin }}
)

// An author writes the statements of one function.
type author struct {
	*rand.Rand
	fn *function
}

// newEscalation returns an exported function that tends to record first and install later, as real ones do.
func newEscalation(r *rand.Rand) *function {
	w := author{r, &function{name: "Grant"}}
	w.fn.body = w.block(place{depth: 2, calls: 2})
	w.fn.body = append(w.fn.body, w.block(place{depth: 2, calls: 2, installs: true})...)
	return w.fn
}

// A place says what may be written there.
type place struct {
	depth, calls     int // how much deeper blocks and calls may nest
	inLoop, installs bool
}

func (w author) block(at place) (b block) {
	for range pick(w.Rand, 1, 1, 2) {
		b = append(b, w.statement(at))
	}
	return b
}

func (w author) statement(at place) statement {
	inner := at
	inner.depth--
	switch n := w.IntN(10); {
	case n < 3 && at.depth > 0:
		s := branch{condition: pick(w.Rand, isA, isA, isA, notA, isB, both, either, filled, toss), then: w.block(inner)}
		switch w.IntN(4) {
		case 0:
			s.otherwise = w.block(inner)
		case 1:
			s.then = append(s.then, w.jump(at, succeeds))
		case 2:
			s.otherwise = block{w.jump(at, succeeds)}
		}
		return s
	case n == 3 && at.depth > 0:
		inner.inLoop = true
		return loop{overPorts: w.IntN(3) > 0, body: w.block(inner)}
	case (n == 4 || n == 5) && at.calls > 0:
		callee := &function{name: fmt.Sprintf("step%d", len(w.fn.helpers))}
		w.fn.helpers = append(w.fn.helpers, callee)
		before := w.fn.records
		if w.IntN(6) == 0 {
			callee.body = block{branch{condition: pick(w.Rand, isA, notA, isB), then: block{w.jump(place{}, fails)}}}
		} else {
			callee.body = w.block(place{depth: 1, calls: at.calls - 1, installs: at.installs})
		}
		callee.records = w.fn.records - before
		return call{callee, pick(w.Rand, isA, isA, isA, notA, isB, always), pick(w.Rand, isB, isB, isA), w.onError(at), pick(w.Rand, routes...)}
	case n == 6 && w.IntN(3) == 0:
		return assignment{pick(w.Rand, always, isA, notA)}
	case n < 9 && at.installs:
		return install{}
	}
	w.fn.records++
	return call{onError: w.onError(at), route: pick(w.Rand, routes...)}
}

// routes are the ways to call the method [1] with the arguments [2].
var routes = []string{
	"g.%s(%s)",
	"g.%s(%s)",
	"func() error { return g.%s(%s) }()",
	"methods(g).%s(%s)",
}

func (w author) jump(at place, besides exit) jump {
	if at.inLoop {
		return jump(pick(w.Rand, besides, fails, breaks, continues))
	}
	return jump(pick(w.Rand, besides, fails, fails, panics))
}

func (w author) onError(at place) block {
	switch w.IntN(10) {
	case 0:
		return nil
	case 1:
		return block{branch{condition: pick(w.Rand, isA, isB), then: block{jump(fails)}}}
	case 2, 3, 4:
		return block{w.jump(at, succeeds)}
	}
	return block{jump(fails)}
}

func (b block) String() string {
	var text strings.Builder
	for _, s := range b {
		fmt.Fprintln(&text, s)
	}
	return text.String()
}

func (s jump) String() string {
	return [...]string{
		breaks: "break", continues: "continue", succeeds: "return nil", fails: "return errRefused", panics: "panic(errRefused)",
	}[s]
}

func (install) String() string { return "g.allowed[host] = true" }

func (s assignment) String() string { return "b = " + s.text }

func (s branch) String() string {
	if s.otherwise == nil {
		return fmt.Sprintf("if %s {\n%s}", s.text, s.then)
	}
	return fmt.Sprintf("if %s {\n%s} else {\n%s}", s.text, s.then, s.otherwise)
}

func (s loop) String() string {
	if s.overPorts {
		return fmt.Sprintf("for range ports {\n%s}", s.body)
	}
	return fmt.Sprintf("for coin() {\n%s}", s.body)
}

func (s call) String() string {
	text := fmt.Sprintf(s.route, "record", "host")
	if s.callee != nil {
		text = fmt.Sprintf(s.route, s.callee.name, fmt.Sprintf("host, %s, %s, ports", s.a.text, s.b.text))
	}
	if s.onError == nil {
		return "_ = " + text
	}
	return fmt.Sprintf("if err := %s; err != nil {\n%s}", text, s.onError)
}

func (fn *function) String() string {
	return fmt.Sprintf("\nfunc (g *Guard) %s(host string, a, b bool, ports []int) error {\n%sreturn nil\n}\n", fn.name, fn.body)
}

func (fn *function) declarations() string {
	text, methods := guard+fn.String(), "record(string) error\n"
	for _, helper := range fn.helpers {
		text += helper.String()
		methods += helper.name + "(string, bool, bool, []int) error\n"
	}
	return text + "\ntype methods interface {\n" + methods + "}\n"
}

const guard = `
type Guard struct {
	allowed map[string]bool
	journal *os.File
}

var errRefused = errors.New("refused")

func coin() bool { _, err := os.Stat("coin"); return err == nil }

func (g *Guard) AllowHost(host string) bool { return g.allowed[host] }

func (g *Guard) record(host string) error {
	if _, err := fmt.Fprintln(g.journal, host); err != nil {
		return err
	}
	return g.journal.Sync()
}
`
