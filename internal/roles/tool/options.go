package tool

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// An Option is an element of a list of strings that may be an option of a launcher which the program names.
type Option struct {
	Launcher *model.Launcher
	Text     string
	Constant *valueflow.Step  // where Text is spelled
	Store    *program.Value   // into the list
	Operands []*program.Value // the elements after it
	Frame    *program.Frame   // of a helper that is given the option
}

// Options returns the options of all command lines.
func (r *Tools) Options() []*Option { return r.options.Get(r.findOptions) }

func (r *Tools) findOptions() (options []*Option) {
	if len(r.Launchers()) == 0 {
		return nil
	}
	for _, w := range r.Writes {
		if !r.fillsStringList(w) || r.LaunchesUtility(w.Root) {
			continue
		}
		for _, f := range r.FramesPassing(w.Value) {
			options = append(options, r.optionsAt(w, f)...)
		}
	}
	return options
}

// optionsAt returns the options that a write may store when its function runs in frame f.
func (r *Tools) optionsAt(w *valueflow.Write, f *program.Frame) (options []*Option) {
	word := valueflow.Ref{Value: w.Value, Frame: f}
	for _, constant := range r.constantsOf(word) {
		text := r.optionText(word, constant.Value)
		for _, l := range r.Launchers() {
			if l.HasOption(text) {
				options = append(options, &Option{l, text, constant, w.At, r.wordsAfter(w), f})
			}
		}
	}
	return options
}

// fillsStringList reports whether a write stores an element of a literal list of strings.
func (r *Tools) fillsStringList(w *valueflow.Write) bool {
	if w.At.Op != ir.Store || w.At.Args[0].Op != ir.Index {
		return false
	}
	if w.Value.Type.Kind != ir.String || w.Path.Len() != 1 {
		return false
	}
	list, _ := r.Elements(w.Root)
	return list != nil
}

// optionText returns how a word that starts with a constant spells an option. A helper may put the dashes before its name.
func (r *Tools) optionText(word valueflow.Ref, start *program.Value) string {
	if start.Text() != "--" || word.Value.Op == ir.Const {
		return start.Text()
	}
	texts := r.Texts(word)
	if len(texts) == 0 {
		return ""
	}
	return strings.SplitAfter(slices.Max(texts), "=")[0] // the one with a value, if it is optional
}

// wordsAfter returns the elements that follow a write's in its literal or, if it is the last, those that are appended next.
func (r *Tools) wordsAfter(w *valueflow.Write) []*program.Value {
	list, _ := r.Elements(w.Root)
	if next := int(w.At.Args[0].Args[1].Int()) + 1; next < len(list) {
		return list[next:]
	}
	addsOption := func(v *program.Value) bool { return v.IsAppend() && r.PlaceOf(v.Args[1]).Root == w.Root }
	for _, v := range w.At.Func().Values {
		if !v.IsAppend() {
			continue
		}
		earlier := v.Args[:1]
		if earlier[0].Op == ir.Phi {
			earlier = earlier[0].Args
		}
		if slices.ContainsFunc(earlier, addsOption) {
			words, _ := r.Elements(v.Args[1])
			return words
		}
	}
	return nil
}

// constantsOf returns the constants that a value may be, or may start with, in its call stack and by the functions that it calls.
func (r *Tools) constantsOf(ref valueflow.Ref) []*valueflow.Step {
	if ref.Value.Op == ir.Binary {
		return r.constantsOf(ref.Arg(0))
	}
	if row := r.Row(ref.Value, nil, model.Format); row != nil {
		return r.constantsOf(ref.With(ref.Value.Operand(row.Subject)))
	}
	var constants []*valueflow.Step
	for _, origin := range r.OriginsBy(valueflow.Query{}, ref) {
		if origin.Value.Op == ir.Const {
			constants = append(constants, origin)
		} else if start := r.LeadingConstant(origin.Value); start != nil && origin.Frame != ref.Frame {
			constants = append(constants, &valueflow.Step{Ref: origin.With(start)})
		}
	}
	return constants
}
