package tool

import (
	"path"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// isProbe reports whether a child with some programs is true(1), or a launcher that runs only a utility.
// Such a child only tries whether a sandbox can be made. Any other program that the runtime confines itself may stand for a tool.
func (r *Tools) isProbe(c *Child, programs []string) bool {
	if slices.ContainsFunc(programs, isLauncher) {
		runsOther := func(list *program.Value) bool { return !r.LaunchesUtility(list) }
		return len(c.Arguments) > 0 && !slices.ContainsFunc(c.Arguments, runsOther)
	}
	isOther := func(name string) bool { return path.Base(name) != "true" }
	return len(programs) > 0 && !slices.ContainsFunc(programs, isOther)
}

// LaunchesUtility reports whether a launcher's arguments are a literal whose command is a utility, which runs no other code.
//
//	exec.Command("bwrap", "--ro-bind", "/", "/", "true")
func (r *Tools) LaunchesUtility(arguments *program.Value) bool {
	words, _ := r.Elements(arguments)
	if len(words) == 0 {
		return false
	}
	command := len(words) - 1
	endsOptions := func(word *program.Value) bool { return word.Op == ir.Const && word.Text() == "--" }
	if i := slices.IndexFunc(words[:command], endsOptions); i >= 0 {
		command = i + 1
	}
	return words[command].Op == ir.Const && model.IsUtility(words[command].Text())
}
