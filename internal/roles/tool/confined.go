package tool

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/declared"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/names"
)

// A childWeigher collects the evidence that children are confined.
type childWeigher struct {
	*Tools
	restricting *program.Sites // the calls that confine this process, and so its children
	starting    *program.Sites
	all         []*Child
}

func (r *Tools) newChildWeigher() *childWeigher {
	return &childWeigher{
		Tools:       r,
		restricting: program.NewSites(r.Calls(model.Restrict, model.RestrictThread, model.Isolate)...),
		starting:    program.NewSites(r.Calls(model.Start, model.Spawn, model.Exec)...),
	}
}

func (w *childWeigher) weigh(c *Child) {
	e, fn := &c.Evidence, c.Start.Func().Outermost()
	given, found := w.declared.Lookup("tool", fn.Symbol)
	if !found {
		given = w.declared.Gives(declared.Child, fn.Symbol)
	}
	if given {
		e.Add(evidence.Declared, "%s is declared a tool", fn)
	} else if found {
		e.Add(evidence.Withdrawn, "%s is declared to be no tool", fn)
	}
	programs := w.textsOf(c.Programs)
	if slices.ContainsFunc(c.Setting(model.Environment), w.setsProxy) {
		e.Add(evidence.BehindProxy, "it is started behind a proxy")
	}
	if isSelf(programs) {
		return // the runtime starts itself, and only that copy starts the tool
	}
	if w.isProbe(c, programs) {
		e.Add(evidence.Probes, "it only tries whether a sandbox can be made")
		return
	}
	if isolating := c.Setting(model.Isolate); len(isolating) > 0 {
		e.Add(evidence.Isolated, "it is started with %s", isolating[0].Path.LastField().Head)
	}
	if install := w.installBefore(c.Start, map[*program.Func]bool{}); install != nil {
		e.Add(evidence.Isolated, "it is started after %s has confined the process", install.CalleeName())
	}
	for _, name := range programs {
		if l := model.LauncherOf(name); l != nil && w.runsSomething(c, l) {
			c.Launcher = l
			e.Add(evidence.Isolated, "it is started by %s", valueflow.Readable(name))
		}
	}
	if w.runsShell(c, programs) {
		c.Launches = w.launchesOf(c)
	}
	if c.Launcher == nil && len(c.Launches) > 0 {
		c.Launcher = c.Launches[0].Launcher
		e.Add(evidence.Isolated, "its script runs %s", valueflow.Readable(c.Launches[0].Program))
	}
	if slices.ContainsFunc(c.Arguments, w.entersNamespace) {
		e.Add(evidence.Isolated, "it is started in a network namespace")
	}
	w.weighChoice(c, programs)
}

// weighLines makes a child doubtful if each container that it runs may be a helper.
func (w *childWeigher) weighLines(c *Child) {
	e := &c.Evidence
	c.Lines = w.commandLines(c, e.Has(evidence.Declared) || e.Has(evidence.BehindProxy))
	if len(c.Lines) > 0 && !slices.ContainsFunc(c.Lines, func(line CommandLine) bool { return line.Doubt == "" }) {
		e.Add(evidence.MayBeHelper, "%s", c.Lines[0].Doubt)
	}
}

// weighChoice adds the weaker evidence on a child whose program or script is chosen at run time, as no helper's is.
func (w *childWeigher) weighChoice(c *Child, programs []string) {
	e := &c.Evidence
	if slices.ContainsFunc(programs, isNamedAsTool) {
		e.Add(evidence.NamedAsTool, "its program is named as a tool")
	} else if !slices.ContainsFunc(programs, isChosen) && !slices.ContainsFunc(c.Arguments, w.hasScript) {
		return
	}
	e.Add(evidence.ChosenProgram, "what it runs is no fixed helper")
	if slices.ContainsFunc(c.Setting(model.Pass), func(pass *valueflow.Write) bool { return pass.Value.Type.IsCollection() }) {
		e.Add(evidence.GivenDescriptors, "it is given descriptors")
	}
	if w.IsBuiltIn(c.Start.Func().Outermost()) {
		e.Add(evidence.NamedAsTool, "a built-in tool starts it")
	}
	if w.Row(c.Start, nil, model.Exec) != nil && w.isolatesItself() {
		e.Add(evidence.Isolated, "it takes the place of the program, which starts a copy of itself in a sandbox")
	}
	if names.StartsTool(c.Start.Func(), c.Programs) {
		e.Add(evidence.NamedAsTool, "the code that starts it speaks of a tool or a sandbox")
	}
}

func (w *childWeigher) textsOf(values []*program.Value) (texts []string) {
	for _, v := range values {
		texts = append(texts, w.Texts(valueflow.Ref{Value: v})...)
	}
	return texts
}

func isSelf(programs []string) bool {
	return len(programs) > 0 && !slices.ContainsFunc(programs, isOtherProgram)
}

// isolatesItself reports whether the program starts a copy of itself in a sandbox.
func (w *childWeigher) isolatesItself() bool {
	return slices.ContainsFunc(w.all, func(c *Child) bool { return len(c.Setting(model.Isolate)) > 0 && isSelf(w.textsOf(c.Programs)) })
}

func isOtherProgram(text string) bool {
	return text != "/proc/self/exe" && valueflow.Readable(text) != "<os.Executable>"
}

func isNamedAsTool(text string) bool { return names.IsToolProgram(valueflow.Constant(text)) }

// isChosen reports whether the name of a program, apart from its folder, is not constant.
func isChosen(text string) bool {
	name := text[strings.LastIndexByte(text, '/')+1:]
	return valueflow.Constant(name) != name && isOtherProgram(text)
}

// hasScript reports whether arguments end as a shell's do, with an option such as -c and then a text that is not constant.
func (w *childWeigher) hasScript(list *program.Value) bool {
	args, _ := w.Elements(list)
	if len(args) < 2 {
		return false
	}
	option, script := args[len(args)-2], args[len(args)-1]
	if option.Op != ir.Const || script.Op == ir.Const {
		return false
	}
	return strings.HasPrefix(option.Text(), "-") && strings.HasSuffix(option.Text(), "c")
}

// entersNamespace reports whether arguments are those of "ip netns exec NAME PROGRAM", for a program that is no fixed helper.
func (w *childWeigher) entersNamespace(list *program.Value) bool {
	args, _ := w.Elements(list)
	if len(args) < 4 || args[3].Op == ir.Const {
		return false
	}
	return args[0].Text() == "netns" && args[1].Text() == "exec"
}

func (w *childWeigher) runsSomething(c *Child, l *model.Launcher) bool {
	return len(l.Verbs) == 0 || slices.ContainsFunc(c.Arguments, func(list *program.Value) bool {
		return !l.OnlyManages(w.literalWords(list)) && l.RunsSomething(w.Words(valueflow.Ref{Value: list}))
	})
}

// literalWords returns the arguments of a list that is written out, with "" for those that are not constant.
func (w *childWeigher) literalWords(list *program.Value) (words []string) {
	args, _ := w.Elements(list)
	for _, arg := range args {
		if words = append(words, ""); arg.Op == ir.Const {
			words[len(words)-1] = arg.Text()
		}
	}
	return words
}

// installBefore returns a call that confines the process on the way to at, or nil. A call
// that also starts a process is left out: it is the branch of a re-exec, which does not come back.
func (w *childWeigher) installBefore(at *program.Value, seen map[*program.Func]bool) *program.Value {
	fn := at.Func()
	for _, v := range fn.Values {
		if !v.IsCall() || v == at || !v.Precedes(at) {
			continue
		}
		if w.restricting.Has(v) {
			return v
		}
		if slices.ContainsFunc(v.Callees(), w.restricting.ReachedBy) && !slices.ContainsFunc(v.Callees(), w.starting.ReachedBy) {
			return v
		}
	}
	if seen[fn] {
		return nil
	}
	seen[fn] = true
	for _, call := range fn.Callers {
		if call.Op != ir.Call || call.IsOpaque() {
			continue
		}
		if install := w.installBefore(call, seen); install != nil {
			return install
		}
	}
	return nil
}
