package confine

import (
	"slices"
	"strings"
	"sync"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/tool"
	"github.com/policylint/policylint/internal/text/shell"
)

// programRunBy returns the constant that a call may take for the name of a program, or "".
func programRunBy(p *program.Program, call *program.Value) string {
	var name *program.Value
	if row := p.Row(call, nil, model.Command); row != nil {
		name = call.Operand(row.Subject).Plain()
		if lookUp, _ := name.Source(); lookUp.Op == ir.Call && lookUp.Symbol.Is("os/exec", "LookPath") {
			name = lookUp.Args[0]
		}
	} else if call.Op != ir.Call || call.Symbol.Func != nil {
		name = leadingWord(call.Args)
	}
	if name == nil || name.Op != ir.Const {
		return ""
	}
	return name.Text()
}

// leadingWord returns the first string among the operands of a call, if more words follow it. A program's own
// runner is assumed to take a command in that way, as in runner.Run(ctx, "nft", args...).
func leadingWord(operands []*program.Value) *program.Value {
	isWord := func(v *program.Value) bool { return v.Type.Kind == ir.String }
	holdsWords := func(v *program.Value) bool { return v.Type.Innermost().Kind == ir.String }
	i := slices.IndexFunc(operands, isWord)
	if i < 0 || !slices.ContainsFunc(operands[i+1:], holdsWords) {
		return nil
	}
	return operands[i]
}

// sandboxIn returns the sandbox program that a text runs with options, if that is a command for a shell, or "".
func sandboxIn(text string) string {
	isMentioned := func(l *model.Launcher) bool {
		return l.Sandbox && slices.ContainsFunc(l.Programs, func(name string) bool { return strings.Contains(text, name) })
	}
	if !strings.Contains(text, " -") || !slices.ContainsFunc(model.Launchers(), isMentioned) {
		return ""
	}
	for _, words := range shell.Commands(text) {
		l, ok := tool.LaunchIn(words)
		if !ok || !model.IsSandbox(l.Program) {
			continue
		}
		if len(l.Words) > 0 && strings.HasPrefix(l.Words[0], "-") {
			return l.Program
		}
	}
	return ""
}

// findOffline finds the options that cut a container off from the network, in a program that names their launcher.
// A container has many uses, and only such an option shows that its egress is confined.
//
//	exec.Command("docker", "network", "create", "--internal", name)
func (s *Signs) findOffline() {
	named := sync.OnceValue(func() []*model.Launcher { return tool.LaunchersIn(s.prog) })
	for v := range s.prog.Values() {
		if v.Op != ir.Const || !strings.HasPrefix(v.Text(), "--") {
			continue
		}
		for _, l := range model.Launchers() {
			i := slices.IndexFunc(l.Offline, func(option string) bool { return spells(v, option) })
			if i >= 0 && slices.Contains(named(), l) {
				s.addFunc(v.Func(), &Sign{v.Users()[0].Pos(), "a container is cut off from the network by " + l.Offline[i], launch})
			}
		}
	}
}

// spells reports whether a constant is an option, or the name of one whose value the same function has as a word of its own.
func spells(word *program.Value, option string) bool {
	if word.Text() == option {
		return true
	}
	name, value, _ := strings.Cut(option, "=")
	isValue := func(v *program.Value) bool { return v.Op == ir.Const && v.Text() == value }
	return word.Text() == name && slices.ContainsFunc(word.Func().Values, isValue)
}
