package tool

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// LaunchersIn returns the launchers that a program names in a constant.
func LaunchersIn(p *program.Program) (launchers []*model.Launcher) {
	for v := range p.Values() {
		if v.Op != ir.Const || v.Type.Kind != ir.String {
			continue
		}
		if l := model.LauncherOf(v.Text()); l != nil && !slices.Contains(launchers, l) {
			launchers = append(launchers, l)
		}
	}
	return launchers
}

// Launchers returns what [LaunchersIn] does.
func (r *Tools) Launchers() []*model.Launcher {
	return r.launchers.Get(func() []*model.Launcher { return LaunchersIn(r.Program) })
}

// LeadingConstant returns the constant that a word is, or with which its sum or its format starts. It returns nil if there is none.
func (r *Tools) LeadingConstant(word *program.Value) *program.Value {
	for word.Op == ir.Binary {
		word = word.Args[0]
	}
	if row := r.Row(word, nil, model.Format); row != nil {
		word = word.Operand(row.Subject)
	}
	if word.Op != ir.Const {
		return nil
	}
	return word
}

func isLauncher(text string) bool { return model.LauncherOf(text) != nil }
