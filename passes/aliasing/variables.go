package aliasing

import (
	"regexp"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
)

// ownVariable matches the names that programs give variables of their own. HOME and PATH come from elsewhere.
var ownVariable = regexp.MustCompile(`^[A-Z0-9]*_[A-Z0-9_]+$`)

// variableAt returns the name of the program's own environment variable that a step reads, or "".
func variableAt(s *check.Subject, step *valueflow.Step) string {
	call := step.Site()
	if call.Op != ir.Call || len(call.Args) != 1 || s.SourceOf(step) != model.OwnEnv {
		return ""
	}
	name := s.Argument(step.With(call.Args[0])).Value.Text()
	isStandard := strings.HasPrefix(name, "XDG_") || strings.HasSuffix(name, "_PROXY")
	if isStandard || !ownVariable.MatchString(name) {
		return ""
	}
	return name
}

// findAssignments returns the values that the program gives environment variables, by their names.
func findAssignments(s *check.Subject) map[string][]*program.Value {
	values := map[string][]*program.Value{}
	add := func(text string, value *program.Value) {
		if name, _, _ := strings.Cut(text, "="); ownVariable.MatchString(name) {
			values[name] = append(values[name], value)
		}
	}
	for v := range s.Values() {
		switch {
		case v.Op == ir.Binary && v.Text() == "+" && strings.HasSuffix(v.Args[0].Text(), "="):
			add(v.Args[0].Text(), v.Args[1])
		case v.Op == ir.Update && v.Args[1].Op == ir.Const:
			add(v.Args[1].Text(), v.Args[2])
		case v.Op == ir.Call && v.Symbol.Is("os", "Setenv"):
			add(v.Args[0].Text(), v.Args[1])
		case v.Op == ir.Call && v.Symbol.Row(model.Format) != nil:
			add(formattedAssignment(s, v))
		}
	}
	return values
}

// formattedAssignment returns the name and the value in a call that formats "NAME=%s" or "%s=%s".
func formattedAssignment(s *check.Subject, call *program.Value) (name string, value *program.Value) {
	row := call.Symbol.Row(model.Format)
	name, _, assigns := strings.Cut(call.Operand(row.Subject).Text(), "=%")
	data := call.Data(row)
	if !assigns || len(data) == 0 {
		return "", nil
	}
	args, _ := s.Elements(data[0])
	if name == "%s" && len(args) > 0 {
		name, args = args[0].Plain().Text(), args[1:]
	}
	if len(args) == 0 {
		return "", nil
	}
	return name, args[0]
}

// passedTo returns what the program passes for the flag or the environment variable that a step reads, each only once.
func (h *handOffs) passedTo(step *valueflow.Step) []valueflow.Ref {
	passed := h.PassedFor(step)
	if name := variableAt(h.Subject, step); name != "" {
		if h.assignments == nil {
			h.assignments = findAssignments(h.Subject)
		}
		passed = append(passed, valueflow.Ref{}.WithEach(h.assignments[name])...)
	}
	return slices.DeleteFunc(passed, func(ref valueflow.Ref) bool {
		wasFollowed := h.followed[ref]
		h.followed[ref] = true
		return wasFollowed
	})
}
