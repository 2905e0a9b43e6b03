package aliasing

import (
	"path"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/rule/check"
)

// A builtInTool is code in sight that runs with arguments which a model or a guest chooses.
type builtInTool struct {
	*check.Subject
	methods []*program.Func
	code    map[*program.Func]bool // the methods, and all that they call by name
}

// addToolRoots adds the directories under which a built-in tool writes a file whose name its caller chooses.
func (ms *mounts) addToolRoots(s *check.Subject) {
	writes := s.Calls(model.WriteFile, model.Create, model.Rename)
	for _, open := range s.Calls(model.Open) {
		if opensForWriting(s, valueflow.Ref{Value: open}, open.Symbol.Row(model.Open)) {
			writes = append(writes, open)
		}
	}
	for _, t := range builtInTools(s) {
		for _, write := range writes {
			if !t.code[write.Func()] {
				continue
			}
			if roots := t.rootsOf(write); len(roots) > 0 {
				m := mount{writable: true, isFolder: true, refused: t.refusedPaths(), site: write, how: "the root of a built-in tool that writes files,", level: evidence.Certain}
				ms.add(m, roots, nil)
			}
		}
	}
}

func builtInMethods(s *check.Subject) map[*program.Func]bool {
	methods := map[*program.Func]bool{}
	for _, b := range s.BuiltIn {
		for _, fn := range b.Methods {
			methods[fn] = true
		}
	}
	return methods
}

func builtInTools(s *check.Subject) (tools []*builtInTool) {
	add := func(methods []*program.Func) {
		if slices.ContainsFunc(tools, func(t *builtInTool) bool { return slices.Equal(t.methods, methods) }) {
			return
		}
		t := &builtInTool{s, methods, map[*program.Func]bool{}}
		for _, fn := range methods {
			t.include(fn)
		}
		tools = append(tools, t)
	}
	for _, b := range s.BuiltIn {
		add(b.Methods)
	}
	for _, call := range s.Calls(model.HostFunction) {
		add(call.Callbacks())
	}
	return tools
}

func (t *builtInTool) include(fn *program.Func) {
	if fn == nil || t.code[fn] {
		return
	}
	t.code[fn] = true
	for _, v := range fn.Values {
		if v.Op == ir.Call || v.Op == ir.Closure {
			t.include(v.Symbol.Func)
		}
	}
}

func (t *builtInTool) holds(step *valueflow.Step) bool {
	return t.code[valueflow.Outermost(step.Ref).Func()]
}

// isChosen reports whether a value is made of the tool's arguments.
func (t *builtInTool) isChosen(ref valueflow.Ref) bool {
	return t.Find(valueflow.Query{Derive: true, Ascend: true, Visit: t.holds}, ref, func(step *valueflow.Step) bool {
		v := step.Value
		if v.Op != ir.Param || v.IsReceiver() {
			return false
		}
		return slices.Contains(t.methods, v.Func()) && !v.Type.IsContext()
	}) != nil
}

// rootsOf returns the folders to which a write joins a path that is chosen, or the os.Root in which it opens one.
func (t *builtInTool) rootsOf(write *program.Value) (roots []string) {
	row := t.Row(write, nil, model.WriteFile, model.Create, model.Rename, model.Open)
	if row == nil {
		return nil
	}
	file := valueflow.Ref{Value: write.Operand(row.Subject)}
	if write.Mode&ir.Receiver != 0 && t.isChosen(file) {
		return textsOf(t.Subject, write.Args[0])
	}
	keepsPath := func(step *valueflow.Step) bool {
		return step.Via != valueflow.Computed || t.Row(step.From.Site(), nil, model.KeepText) != nil
	}
	t.Slice(valueflow.Query{Derive: true, Ascend: true, Admit: keepsPath, Visit: func(step *valueflow.Step) bool {
		join := t.Row(step.Site(), nil, model.JoinPath)
		if join == nil || !t.holds(step) {
			return t.holds(step)
		}
		parts, _ := t.Elements(step.Site().Data(join)[0])
		if len(parts) > 1 && t.isChosen(step.With(parts[len(parts)-1])) {
			roots = append(roots, foldersOfUnknown(t.Texts(step.With(step.Site())))...)
		}
		return false
	}}, file)
	return roots
}

// foldersOfUnknown returns the folders of those paths whose last part may be anything.
func foldersOfUnknown(paths []string) (folders []string) {
	for _, file := range paths {
		folder, name := path.Split(file)
		isUnknown := name != "" && strings.TrimSpace(valueflow.Constant(name)) == ""
		if isUnknown && strings.Trim(folder, "/") != "" {
			folders = append(folders, folder)
		}
	}
	return folders
}

// refusedPaths returns the texts for which a test of the tool's arguments leads straight to an error.
func (t *builtInTool) refusedPaths() (texts []string) {
	for _, fn := range t.Funcs {
		if !t.code[fn] {
			continue
		}
		for _, b := range fn.Blocks {
			if test := b.Condition(); test != nil && (program.Edge{From: b, True: test.Text() != "!="}).To().ReturnsFailure() {
				texts = append(texts, t.heldAgainst(test)...)
			}
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// heldAgainst returns the texts that a condition compares with what is chosen, also in the predicates that it calls.
func (t *builtInTool) heldAgainst(condition *program.Value) (texts []string) {
	t.Slice(valueflow.Query{Derive: true, Control: true, Visit: func(step *valueflow.Step) bool {
		test := step.Site()
		if step.Value.Type.Kind != ir.Bool {
			return false
		}
		if compares := test.Op == ir.Binary || test.IsOpaque(); !compares || len(test.Args) != 2 {
			return true
		}
		for i, operand := range test.Args {
			if t.isChosen(step.With(test.Args[1-i])) {
				texts = append(texts, t.Words(step.With(operand))...)
			}
		}
		return false
	}}, valueflow.Ref{Value: condition})
	return texts
}

// refuses reports whether a built-in tool will not write the file at rest below its root, going by a part of its path.
func (m *mount) refuses(rest string) bool {
	rest = "/" + rest + "/"
	return slices.ContainsFunc(m.refused, func(text string) bool {
		part, _ := strings.CutPrefix(text, m.source)
		part = strings.Trim(part, "/")
		return part != "" && strings.Contains(rest, "/"+part+"/")
	})
}
