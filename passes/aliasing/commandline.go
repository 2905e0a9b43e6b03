package aliasing

import (
	"path"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/tool"
	"github.com/policylint/policylint/internal/rule/check"
)

// An option is read here for what it opens to a tool.
type option struct{ *tool.Option }

func optionsOf(s *check.Subject) (options []option) {
	for _, o := range s.Options() {
		options = append(options, option{o})
	}
	return options
}

// textsOf returns the texts of a value on the option's command line.
func (o option) textsOf(s *check.Subject, v *program.Value) []string {
	return s.Texts(valueflow.Ref{Value: v, Frame: o.Frame})
}

// isCertain reports whether the element is always this option.
func (o option) isCertain(s *check.Subject) bool {
	return s.Argument(valueflow.Ref{Value: o.Store.Args[1], Frame: o.Frame}).Value == o.Constant.Value
}

// isForOwnSubcommand reports whether the option is for a container that runs a fixed subcommand of this very program,
// as in "docker run ... IMAGE PROGRAM proxy". Such a container is shown to hold no tool.
func (o option) isForOwnSubcommand(s *check.Subject) bool {
	if len(o.Launcher.Verbs) == 0 || !s.IsCommand() {
		return false
	}
	isSelf := func(v *program.Value) bool {
		return v.Op == ir.Const && slices.ContainsFunc(s.Packages, func(pkg *program.Package) bool {
			return pkg.IsRoot && path.Base(model.Unversioned(pkg.Path)) == path.Base(v.Text())
		})
	}
	isOption := func(v *program.Value) bool { return v.Op == ir.Const && strings.HasPrefix(v.Text(), "-") }
	isChosen := func(v *program.Value) bool { return v.Op != ir.Const }
	return slices.ContainsFunc(o.Store.Func().Values, func(list *program.Value) bool {
		if list.Op != ir.Alloc {
			return false
		}
		words, _ := s.Elements(list)
		i := slices.IndexFunc(words, isSelf)
		if i < 1 || i == len(words)-1 {
			return false
		}
		return !slices.ContainsFunc(words[max(i-2, 0):i], isOption) && !slices.ContainsFunc(words[i:], isChosen)
	})
}

// site returns the instruction that puts the option in its place among the others.
func (o option) site() *program.Value {
	if o.Frame != nil {
		return o.Frame.Call
	}
	return o.Store
}

// name returns the option without any value that is joined to it.
func (o option) name() string {
	name, _, _ := strings.Cut(o.Text, "=")
	return name
}

// operand returns the element that holds the option's one operand, or nil.
func (o option) operand() *program.Value {
	switch {
	case o.name() != o.Text:
		return o.Store.Args[1]
	case len(o.Operands) > 0:
		return o.Operands[0]
	}
	return nil
}

// values returns the texts of that operand.
func (o option) values(s *check.Subject) (values []string) {
	texts := o.textsOf(s, o.operand())
	if o.name() == o.Text {
		return texts
	}
	for _, text := range texts {
		if value, ok := strings.CutPrefix(text, o.name()+"="); ok {
			values = append(values, value)
		}
	}
	return values
}
