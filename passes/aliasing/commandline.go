package aliasing

import (
	"path"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
)

// An option is an element of a list of strings that may be an option of a launcher which the program names.
type option struct {
	launcher *model.Launcher
	text     string
	constant *valueflow.Step  // where text is spelled
	store    *program.Value   // into the list
	operands []*program.Value // the elements after it
	frame    *program.Frame   // of a helper that is given the option
}

func findOptions(s *check.Subject, launchers []*model.Launcher) (options []option) {
	if len(launchers) == 0 {
		return nil
	}
	for _, w := range s.Writes {
		if !fillsStringList(s, w) || s.LaunchesUtility(w.Root) {
			continue
		}
		for _, f := range framesFor(s, w.Value) {
			word := valueflow.Ref{Value: w.Value, Frame: f}
			for _, origin := range constantsOf(s, word) {
				for _, l := range launchers {
					if text := optionText(s, word, origin); l.HasOption(text) {
						options = append(options, option{l, text, origin, w.At, wordsAfter(s, w), f})
					}
				}
			}
		}
	}
	return options
}

// fillsStringList reports whether a write stores an element of a literal list of strings.
func fillsStringList(s *check.Subject, w *valueflow.Write) bool {
	if w.At.Op != ir.Store || w.At.Args[0].Op != ir.Index {
		return false
	}
	if w.Value.Type.Kind != ir.String || w.Path.Len() != 1 {
		return false
	}
	list, _ := s.Elements(w.Root)
	return list != nil
}

// optionText returns how a word that starts with a constant spells an option. A helper may put the dashes before its name.
func optionText(s *check.Subject, word valueflow.Ref, start *valueflow.Step) string {
	if start.Value.Text() != "--" || word.Value.Op == ir.Const {
		return start.Value.Text()
	}
	texts := s.Texts(word)
	if len(texts) == 0 {
		return ""
	}
	return strings.SplitAfter(slices.Max(texts), "=")[0] // the one with a value, if it is optional
}

// framesFor returns a frame for each call of the function whose parameter v is, and otherwise the nil one.
func framesFor(s *check.Subject, v *program.Value) (frames []*program.Frame) {
	if v = v.Plain(); v.Op != ir.Param {
		return []*program.Frame{nil}
	}
	for _, call := range v.Func().Callers {
		frames = append(frames, s.Enter(nil, call, v.Func()))
	}
	return frames
}

// wordsAfter returns the elements that follow a write's in its literal or, if it is the last, those that are appended next.
func wordsAfter(s *check.Subject, w *valueflow.Write) []*program.Value {
	list, _ := s.Elements(w.Root)
	if next := int(w.At.Args[0].Args[1].Int()) + 1; next < len(list) {
		return list[next:]
	}
	addsOption := func(v *program.Value) bool { return isAppend(v) && s.PlaceOf(v.Args[1]).Root == w.Root }
	for _, v := range w.At.Func().Values {
		if !isAppend(v) {
			continue
		}
		earlier := v.Args[:1]
		if earlier[0].Op == ir.Phi {
			earlier = earlier[0].Args
		}
		if slices.ContainsFunc(earlier, addsOption) {
			words, _ := s.Elements(v.Args[1])
			return words
		}
	}
	return nil
}

// isAppend reports whether v appends one list to another.
func isAppend(v *program.Value) bool { return v.IsBuiltin("append") && len(v.Args) == 2 }

// constantsOf returns the constants that a value may be, or may start with, in its call stack and by the functions that it calls.
func constantsOf(s *check.Subject, ref valueflow.Ref) []*valueflow.Step {
	if ref.Value.Op == ir.Binary {
		return constantsOf(s, ref.Arg(0))
	}
	if row := s.Row(ref.Value, nil, model.Format); row != nil {
		return constantsOf(s, ref.With(ref.Value.Operand(row.Subject)))
	}
	var constants []*valueflow.Step
	for _, origin := range s.OriginsBy(valueflow.Query{}, ref) {
		if origin.Value.Op == ir.Const {
			constants = append(constants, origin)
		} else if start := s.LeadingConstant(origin.Value); start != nil && origin.Frame != ref.Frame {
			constants = append(constants, &valueflow.Step{Ref: origin.With(start)})
		}
	}
	return constants
}

// textsOf returns the texts of a value on the option's command line.
func (o option) textsOf(s *check.Subject, v *program.Value) []string {
	return s.Texts(valueflow.Ref{Value: v, Frame: o.frame})
}

// isCertain reports whether the element is always this option.
func (o option) isCertain(s *check.Subject) bool {
	return s.Argument(valueflow.Ref{Value: o.store.Args[1], Frame: o.frame}).Value == o.constant.Value
}

// isForOwnSubcommand reports whether the option is for a container that runs a fixed subcommand of this very program,
// as in "docker run ... IMAGE PROGRAM proxy". Such a container is shown to hold no tool.
func (o option) isForOwnSubcommand(s *check.Subject) bool {
	if len(o.launcher.Verbs) == 0 || !s.IsCommand() {
		return false
	}
	isSelf := func(v *program.Value) bool {
		return v.Op == ir.Const && slices.ContainsFunc(s.Packages, func(pkg *program.Package) bool {
			return pkg.IsRoot && path.Base(model.Unversioned(pkg.Path)) == path.Base(v.Text())
		})
	}
	isOption := func(v *program.Value) bool { return v.Op == ir.Const && strings.HasPrefix(v.Text(), "-") }
	isChosen := func(v *program.Value) bool { return v.Op != ir.Const }
	return slices.ContainsFunc(o.store.Func().Values, func(list *program.Value) bool {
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
	if o.frame != nil {
		return o.frame.Call
	}
	return o.store
}

// name returns the option without any value that is joined to it.
func (o option) name() string {
	name, _, _ := strings.Cut(o.text, "=")
	return name
}

// operand returns the element that holds the option's one operand, or nil.
func (o option) operand() *program.Value {
	switch {
	case o.name() != o.text:
		return o.store.Args[1]
	case len(o.operands) > 0:
		return o.operands[0]
	}
	return nil
}

// values returns the texts of that operand.
func (o option) values(s *check.Subject) (values []string) {
	texts := o.textsOf(s, o.operand())
	if o.name() == o.text {
		return texts
	}
	for _, text := range texts {
		if value, ok := strings.CutPrefix(text, o.name()+"="); ok {
			values = append(values, value)
		}
	}
	return values
}
