package oracle

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// A generator writes one random program.
type generator struct {
	rand      *rand.Rand
	out       *strings.Builder
	probes    *int                // how many there are, in all programs
	scope     map[string][]string // variables, by type
	functions []form              // the calls of those that have been written
	variables int
	sources   int
}

const (
	functionsPerProgram = 3
	statementsInMain    = 50
	statementsInBody    = 4
)

// program writes the declarations of a program, with "§" in place of its number.
func (g *generator) program() {
	g.out.WriteString(prelude)
	for i := range functionsPerProgram {
		g.function(fmt.Sprintf("f%d_§", i))
	}
	g.scope = map[string][]string{}
	g.printf("func run§() {")
	g.printf("global§ = newCell§(%s)", g.source())
	for range statementsInMain {
		g.statement(true)
	}
	// All that can be read from the variables is looked at in the end.
	for _, f := range g.ready(formsOf(cell, expressions)) {
		g.probe("seeCell", f.text)
	}
	for _, f := range g.ready(formsOf(text, expressions)) {
		g.probe("seeText", f.text)
	}
	for _, name := range g.scope[cell] {
		g.probe("seeCell", name)
		g.probe("seeText", name+".text")
	}
	g.printf("}")
}

func (g *generator) function(name string) {
	g.scope = map[string][]string{}
	first, second, result := g.anyType(), g.anyType(), g.anyType()
	g.printf("func %s(%s %s, %s %s) %s {", name, g.declare(first), first, g.declare(second), second, result)
	for range statementsInBody {
		g.statement(true)
	}
	g.printf("if flip() { return %s }", g.variable(result))
	g.printf("return %s\n}", g.expression(result))
	g.functions = append(g.functions, form{result, fmt.Sprintf("%s(«%s», «%s»)", name, first, second)})
}

func (g *generator) statement(mayNest bool) {
	switch n := g.rand.IntN(20); {
	case n < 8:
		g.define(g.anyType())
	case n < 13:
		g.printf("%s", g.fill(pick(g, effects)))
	case n < 15:
		t := g.anyType()
		g.printf("%s = %s", g.variable(t), g.expression(t))
	case n < 16:
		f := pick(g, slices.Concat(expressions, slices.Repeat(g.functions, len(expressions))))
		g.bind(f.result, g.fill(f.text))
	case n < 17 || !mayNest:
		g.probe("seeCell", g.expression(cell))
		g.probe("seeText", g.expression(text))
	default:
		g.block(pick(g, blocks))
	}
}

// block writes statements between the two halves of a text.
func (g *generator) block(text string) {
	opening, closing, _ := strings.Cut(text, "…")
	outer := maps.Clone(g.scope)
	g.printf("%s", opening)
	for range statementsInBody {
		g.statement(false)
	}
	g.printf("%s", closing)
	g.scope = outer
}

func (g *generator) probe(see, value string) {
	*g.probes++
	g.printf("%s(%d, %s)", see, *g.probes, g.fill(value))
}

func (g *generator) define(t string) string { return g.bind(t, g.expression(t)) }

func (g *generator) bind(t, value string) string {
	name := g.declare(t)
	g.printf("var %s %s = %s; _ = %[1]s", name, t, value)
	return name
}

func (g *generator) declare(t string) string {
	g.variables++
	name := fmt.Sprint("v", g.variables)
	g.scope[t] = append(slices.Clip(g.scope[t]), name)
	return name
}

// variable returns a variable of type t, and makes one if there is none.
func (g *generator) variable(t string) string {
	if len(g.scope[t]) == 0 {
		return g.bind(t, g.fill(formsOf(t, expressions)[0].text))
	}
	return pick(g, g.scope[t])
}

// expression returns a value of type t. It prefers to use what is there over making more.
func (g *generator) expression(t string) string {
	forms := formsOf(t, slices.Concat(expressions, g.functions))
	return g.fill(pick(g, slices.Concat(forms[:1], g.ready(forms))).text)
}

// ready returns those forms for which there are variables.
func (g *generator) ready(forms []form) []form {
	lacks := func(match []string) bool { return match[1] != "" && len(g.scope[match[1]]) == 0 }
	return slices.DeleteFunc(slices.Clone(forms), func(f form) bool {
		return slices.ContainsFunc(hole.FindAllStringSubmatch(f.text, -1), lacks)
	})
}

var hole = regexp.MustCompile(`«([^»]*)»`)

func (g *generator) fill(text string) string {
	return hole.ReplaceAllStringFunc(text, func(h string) string {
		if t := strings.Trim(h, "«»"); t != "" {
			return g.variable(t)
		}
		return g.source()
	})
}

// source returns a text that no other place makes, as long as there are numbers left.
func (g *generator) source() string {
	g.sources++
	return fmt.Sprintf(`"<%d>"`, g.sources%Sources)
}

func formsOf(t string, all []form) []form {
	return slices.DeleteFunc(slices.Clone(all), func(f form) bool { return f.result != t })
}

func (g *generator) anyType() string { return pick(g, expressions).result }

func (g *generator) printf(format string, args ...any) { fmt.Fprintf(g.out, format+"\n", args...) }

func pick[T any](g *generator, from []T) T { return from[g.rand.IntN(len(from))] }
