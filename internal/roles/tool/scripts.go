package tool

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/text/shell"
)

// A Launch is a command of a shell script that runs a launcher.
type Launch struct {
	Launcher *model.Launcher
	Program  string
	Words    []string // after the program, spelled as by valueflow.Texts
}

// runsShell reports whether a child with some programs is a shell, or a wrapper such as sudo that is given one.
func (r *Tools) runsShell(c *Child, programs []string) bool {
	if slices.ContainsFunc(programs, shell.IsShell) {
		return true
	}
	namesShell := func(list *program.Value) bool {
		return slices.ContainsFunc(r.Words(valueflow.Ref{Value: list}), shell.IsShell)
	}
	return slices.ContainsFunc(programs, model.IsWrapper) && slices.ContainsFunc(c.Arguments, namesShell)
}

// launchesOf returns those in the scripts that a shell is given.
func (r *Tools) launchesOf(c *Child) (launches []Launch) {
	var rests [][]string
	for _, list := range c.Arguments {
		for _, script := range r.scriptsIn(list) {
			for _, words := range r.commands.Get(script, func() [][]string { return shell.Commands(script) }) {
				if l, ok := LaunchIn(words); ok {
					launches = append(launches, l)
				} else if valueflow.Constant(words[0]) == " " {
					rests = append(rests, words)
				}
			}
		}
	}
	// A script that grows in a loop is spelled once with its start, and once with an unknown part in the place of that.
	for _, words := range rests {
		if len(launches) > 0 {
			launches = append(launches, Launch{launches[0].Launcher, launches[0].Program, words})
		}
	}
	return launches
}

// LaunchIn returns the launch that a command is. It looks past assignments, options and the programs that only run another.
func LaunchIn(words []string) (Launch, bool) {
	i := slices.IndexFunc(words, func(word string) bool {
		return !strings.Contains(word, "=") && !strings.HasPrefix(word, "-") && !model.IsWrapper(word)
	})
	if i < 0 {
		return Launch{}, false
	}
	l := Launch{model.LauncherOf(words[i]), words[i], words[i+1:]}
	if l.Launcher == nil {
		return Launch{}, false
	}
	return l, !l.Launcher.OnlyManages(l.Words) && l.Launcher.RunsSomething(l.Words)
}

var (
	scriptOption = regexp.MustCompile(`^-[a-z]*c$`)
	ownDirectory = strings.NewReplacer("$PWD", valueflow.WorkingDirectory, "${PWD}", valueflow.WorkingDirectory, "$(pwd)", valueflow.WorkingDirectory)
)

// scriptsIn returns the texts that may be the script among a shell's arguments, with $PWD and the positional parameters filled in.
func (r *Tools) scriptsIn(list *program.Value) (scripts []string) {
	args, _ := r.Elements(list)
	i := slices.IndexFunc(args, func(arg *program.Value) bool { return scriptOption.MatchString(arg.Text()) })
	if i < 0 || i == len(args)-1 {
		scripts, args = r.Words(valueflow.Ref{Value: list}), nil
	} else {
		scripts, args = r.scriptsOf(args[i+1]), args[i+2:]
	}
	scripts = slices.Clone(scripts)
	for i, script := range scripts {
		for n, arg := range args {
			if texts := r.Texts(valueflow.Ref{Value: arg}); len(texts) == 1 {
				script = strings.NewReplacer(fmt.Sprintf("$%d", n), texts[0], fmt.Sprintf("${%d}", n), texts[0]).Replace(script)
			}
		}
		scripts[i] = ownDirectory.Replace(script)
	}
	return scripts
}

// scriptsOf is Texts, and also spells what is read from a buffer such as a strings.Builder.
func (r *Tools) scriptsOf(script *program.Value) []string {
	scripts := slices.Clone(r.Texts(valueflow.Ref{Value: script}))
	for _, origin := range r.Origins(valueflow.Ref{Value: script}) {
		if read := origin.Site(); read.Mode&ir.Receiver != 0 && read.Args[0].Type.In(model.Memory) {
			scripts = append(scripts, r.contentOf(origin.With(read)))
		}
	}
	return scripts
}

// contentOf returns all that its function writes to a buffer before a read, in order and each once.
// A piece that has several spellings is given them one after another, as a loop would.
func (r *Tools) contentOf(read valueflow.Ref) string {
	var content strings.Builder
	buffer := r.PlaceOf(read.Value.Args[0])
	for _, v := range read.Value.Func().Values {
		writes := r.WritesBy(v)
		if !v.IsCall() || len(writes) == 0 || !v.Precedes(read.Value) {
			continue
		}
		piece := writes[0].Value
		if piece == nil || writes[0].Root != buffer.Root {
			continue
		}
		if r.Row(v, nil, model.Format) != nil {
			piece = v
		}
		content.WriteString(strings.Join(r.Texts(read.With(piece)), " "))
	}
	return content.String()
}
