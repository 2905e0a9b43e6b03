package property_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A shape is a type that holds an allowlist, with the Go expressions that work on it.
type shape struct {
	typ      string
	literal  string                // a new value that allows good.example
	contains func(x string) string // whether x allows host
	// copy copies so many levels of x, at least one, and shares the rest.
	copy func(x string, levels int) string
}

func (s shape) copied(x string, levels int) string {
	if levels == 0 {
		return x
	}
	return s.copy(x, levels)
}

// A builder collects the declarations that shapes need.
type builder struct {
	*rand.Rand
	text  strings.Builder
	names int
}

func (b *builder) name(prefix string) string {
	b.names++
	return fmt.Sprint(prefix, b.names)
}

func (b *builder) declare(format string, args ...any) {
	fmt.Fprintf(&b.text, "\n"+format+"\n", args...)
}

// apply declares a function of v and returns its call on x.
func (b *builder) apply(typ, x, body string) string {
	name := b.name("with")
	b.declare("func %s(v %s) %[2]s {\n%s\n}", name, typ, body)
	return name + "(" + x + ")"
}

// search declares a test of v and host.
func (b *builder) search(typ, body string) func(string) string {
	name := b.name("has")
	b.declare("func %s(v %s, host string) bool {\n%s\n}", name, typ, body)
	return func(x string) string { return name + "(" + x + ", host)" }
}

// shape returns an allowlist under so many levels of other types.
func (b *builder) shape(depth int) shape {
	if depth == 0 {
		return pick(b.Rand, b.list, b.list, b.set, b.set, b.array)()
	}
	return pick(b.Rand, b.structOf, b.pointerTo, b.pointerTo, b.sliceOf, b.mapOf, b.interfaceOf, b.objectOf)(b.shape(depth - 1))
}

func (b *builder) list() shape {
	return shape{
		typ: "[]string", literal: `[]string{"good.example"}`,
		contains: func(x string) string { return "slices.Contains(" + x + ", host)" },
		copy: func(x string, _ int) string {
			if b.IntN(5) == 0 {
				return b.apply("[]string", x, "out := make([]string, len(v))\ncopy(out, v)\nreturn out")
			}
			return fmt.Sprintf(pick(b.Rand, "slices.Clone(%s)", "append([]string(nil), %s...)", "append([]string{}, %s...)", "%s[:1:1]", "slices.Clip(%s)"), x)
		},
	}
}

func (b *builder) set() shape {
	const typ = "map[string]bool"
	return shape{
		typ: typ, literal: typ + `{"good.example": true}`,
		contains: func(x string) string { return x + "[host]" },
		copy: func(x string, _ int) string {
			return b.apply(typ, x, pick(b.Rand,
				"return maps.Clone(v)",
				"out := "+typ+"{}\nmaps.Copy(out, v)\nreturn out",
				"out := "+typ+"{}\nfor k, ok := range v {\nout[k] = ok\n}\nreturn out",
			))
		},
	}
}

func (b *builder) array() shape {
	return shape{
		typ: "[1]string", literal: `[1]string{"good.example"}`,
		contains: b.search("[1]string", "for _, e := range v {\nif e == host {\nreturn true\n}\n}\nreturn false"),
		copy:     func(x string, _ int) string { return x },
	}
}

// structOf has a second field, which copies share and no verdict depends on.
func (b *builder) structOf(in shape) shape {
	typ, field := b.name("Part"), b.name("Field")
	b.declare("type %s struct {\n%s %s\nNotes []string\n}", typ, field, in.typ)
	return shape{
		typ: typ, literal: fmt.Sprintf(`%s{%s: %s, Notes: []string{"note"}}`, typ, field, in.literal),
		contains: func(x string) string { return in.contains(x + "." + field) },
		copy: func(x string, levels int) string {
			inner := in.copied("v."+field, levels-1)
			return b.apply(typ, x, fmt.Sprintf(pick(b.Rand,
				"return %s{%s: %s, Notes: v.Notes}",
				"v.%[2]s = %[3]s\nreturn v",
				"out := v\nout.%[2]s = %[3]s\nreturn out",
			), typ, field, inner))
		},
	}
}

func (b *builder) pointerTo(in shape) shape {
	typ := "*" + in.typ
	name := b.name("new")
	b.declare("func %s() %s {\nvar v %s = %s\nreturn &v\n}", name, typ, in.typ, in.literal)
	return shape{
		typ: typ, literal: name + "()",
		contains: func(x string) string { return in.contains("(*" + x + ")") },
		copy: func(x string, levels int) string {
			return b.apply(typ, x, "out := "+in.copied("(*v)", levels-1)+"\nreturn &out")
		},
	}
}

func (b *builder) sliceOf(in shape) shape {
	return b.collectionOf(in, "[]"+in.typ, "0", "slices")
}

func (b *builder) mapOf(in shape) shape {
	return b.collectionOf(in, "map[string]"+in.typ, `"team"`, "maps")
}

func (b *builder) collectionOf(in shape, typ, key, library string) shape {
	return shape{
		typ: typ, literal: fmt.Sprintf("%s{%s: %s}", typ, key, in.literal),
		contains: b.search(typ, "for _, e := range v {\nif "+in.contains("e")+" {\nreturn true\n}\n}\nreturn false"),
		copy: func(x string, levels int) string {
			if levels == 1 && b.IntN(2) == 0 {
				return library + ".Clone(" + x + ")"
			}
			start := pick(b.Rand, "make("+typ+", len(v))", library+".Clone(v)")
			return b.apply(typ, x, fmt.Sprintf("out := %s\nfor k, e := range v {\nout[k] = %s\n}\nreturn out", start, in.copied("e", levels-1)))
		},
	}
}

func (b *builder) interfaceOf(in shape) shape {
	assert := func(x string) string { return x + ".(" + in.typ + ")" }
	return shape{
		typ: "any", literal: "any(" + in.literal + ")",
		contains: func(x string) string { return in.contains(assert(x)) },
		copy:     func(x string, levels int) string { return "any(" + in.copied(assert(x), levels-1) + ")" },
	}
}

// objectOf hides its content in an unexported field, which a getter may give away or copy.
func (b *builder) objectOf(in shape) shape {
	typ := b.name("Object")
	b.declare("type %s struct{ content %s }", typ, in.typ)
	b.declare("func New%s(content %s) *%[1]s { return &%[1]s{content: content} }", typ, in.typ)
	if b.IntN(3) > 0 {
		b.declare("func (o *%s) Content() %s { return %s }", typ, in.typ, in.copied("o.content", b.IntN(maxDepth+1)))
	}
	return shape{
		typ: "*" + typ, literal: "New" + typ + "(" + in.literal + ")",
		contains: func(x string) string { return in.contains(x + ".content") },
		copy: func(x string, levels int) string {
			return b.apply("*"+typ, x, "return &"+typ+"{content: "+in.copied("v.content", levels-1)+"}")
		},
	}
}

const maxDepth = 3

// A handOver is a way to give a tool a value. In its formats, [1] is the type of the value and [2] the value.
type handOver struct{ declarations, call string }

var handOvers = []handOver{
	{"", "t.Run(%[2]s)"},
	{"type Request struct {\nName string\nData %[1]s\n}", `t.Run(&Request{Name: "job", Data: %[2]s})`},
	{"", "t.Run(func() %[1]s { return %[2]s })"},
	{"", "ch := make(chan %[1]s, 1)\nch <- %[2]s\nt.Run(ch)"},
	{"", `t.Run(context.WithValue(context.Background(), "data", %[2]s))`},
	{"type Host struct{ r *Runtime }\n\nfunc (h Host) Data() %[1]s { return h.r.data() }\n\nfunc (r *Runtime) data() %[1]s { return %[2]s }", "t.Run(Host{r})"},
}

// newRuntime returns the declarations of a runtime that exchanges its rules, or some
// copy of them, with a tool, and the rule that it breaks if the tool can change them.
func newRuntime(r *rand.Rand) (declarations, rule string) {
	b := &builder{Rand: r}
	rules := b.shape(r.IntN(maxDepth + 1))
	levels := r.IntN(maxDepth + 2)
	b.declare("type Tool interface {\nRun(input any)\nNeeds() %s\n}", rules.typ)
	b.declare("type Rules = %s", rules.typ)
	b.declare("type Runtime struct{ rules %s }", rules.typ)
	b.declare("func Example() %s { return %s }", rules.typ, rules.literal)
	b.declare(`func (r *Runtime) AllowHost(host string) bool { return %s }`, rules.contains("r.rules"))

	if r.IntN(4) == 0 {
		b.declare("func New(t Tool) *Runtime { return &Runtime{rules: %s} }", rules.copied("t.Needs()", levels))
		b.declare("func (r *Runtime) Invoke(t Tool) { t.Run(nil) }")
		return b.text.String(), "policy-borrowed"
	}
	given, way := rules.copied(pick(r, "r.rules", "r.rules", "r.rules", "r.rules", "Example()"), levels), pick(r, handOvers...)
	b.declare("func New(Tool) *Runtime { return &Runtime{rules: %s} }", pick(r, "Example()", rules.literal))
	b.declare("func (r *Runtime) Invoke(t Tool) {\n"+way.call+"\n}\n\n"+way.declarations, rules.typ, given)
	return b.text.String(), "policy-shared"
}
