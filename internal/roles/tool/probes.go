package tool

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// IsProbe reports whether a launcher's arguments are a literal that ends in a utility which runs no other code.
// Such a command only tries whether the sandbox works.
//
//	exec.Command("bwrap", "--ro-bind", "/", "/", "true")
func (r *Tools) IsProbe(arguments *program.Value) bool {
	words, _ := r.Elements(arguments)
	if len(words) == 0 {
		return false
	}
	command := len(words) - 1
	if i := slices.IndexFunc(words[:command], func(word *program.Value) bool { return word.Op == ir.Const && word.Text() == "--" }); i >= 0 {
		command = i + 1
	}
	return words[command].Op == ir.Const && model.IsUtility(words[command].Text())
}
