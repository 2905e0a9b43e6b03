package valueflow

import (
	"regexp"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// PassedFor returns what the program gives a second process of its own for the flag that a step reads.
//
//	flag.StringVar(&dir, "dir", "", "")  // in the second process
//	exec.Command(self, "--dir", project) // in the first
func (g *Graph) PassedFor(s *Step) (passed []Ref) {
	for _, f := range g.flagsPassed() {
		if g.isSetBy(s, f.declaration, f.declaration.Symbol.Row(model.Default)) {
			passed = append(passed, Ref{Value: f.value})
		}
	}
	return passed
}

// A passedFlag is a flag that the program both declares and puts on a command line for itself.
type passedFlag struct{ declaration, value *program.Value }

func (g *Graph) flagsPassed() []passedFlag {
	return g.ownFlags.Get(func() (flags []passedFlag) {
		declarations := map[string][]*program.Value{}
		for _, call := range g.effects[model.Default] {
			if name := call.Operand(call.Symbol.Row(model.Default).Key); name != nil && name.Text() != "" {
				declarations[name.Text()] = append(declarations[name.Text()], call)
			}
		}
		for _, w := range g.Writes {
			if w.At.Op != ir.Store || w.At.Args[0].Op != ir.Index {
				continue
			}
			option, value := g.optionAt(w)
			if value == nil || declarations[option] == nil || !startsItself(w.At.Func()) {
				continue
			}
			for _, call := range declarations[option] {
				flags = append(flags, passedFlag{call, value})
			}
		}
		return flags
	})
}

var optionName = regexp.MustCompile(`^--?([\w-]+)(=?)$`)

// optionAt returns the name and the value of the option that a write puts in a list, as "--name", value or as "--name=" + value.
func (g *Graph) optionAt(w *Write) (name string, value *program.Value) {
	word := w.Value
	if word.Op == ir.Binary {
		word, value = word.Args[0], word.Args[1]
	}
	if word.Op != ir.Const {
		return "", nil
	}
	match := optionName.FindStringSubmatch(word.Text())
	if match == nil {
		return "", nil
	}
	list, _ := g.Elements(w.Root)
	if next := int(w.At.Args[0].Args[1].Int()) + 1; match[2] == "" && next < len(list) {
		value = list[next]
	}
	return match[1], value
}

// startsItself reports whether a function, or one that calls it, names the program's own executable.
func startsItself(fn *program.Func) bool {
	return namesItself(fn) || slices.ContainsFunc(fn.Callers, func(call *program.Value) bool { return namesItself(call.Func()) })
}

func namesItself(fn *program.Func) bool {
	return slices.ContainsFunc(fn.Values, func(v *program.Value) bool {
		if v.Op == ir.Index && v.Args[0].IsGlobalLoad() {
			return v.Args[0].Args[0].Symbol.Is("os", "Args") && v.Args[1].IsZero()
		}
		return v.Op == ir.Call && v.Symbol.Is("os", "Executable") || v.Op == ir.Const && strings.HasPrefix(v.Text(), "/proc/self/exe")
	})
}
