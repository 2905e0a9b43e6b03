package names

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/roles/words"
)

var extensionPoints = words.Of("tool skill plugin extension guest")

// IsExtensionPoint reports whether the name of a type says that one tool stands behind it, as "Tool" and "SkillFunc" do.
func IsExtensionPoint(name string) bool {
	name = strings.TrimSuffix(strings.TrimSuffix(name, "Func"), "Fn")
	return extensionPoints.Ends(name) && !strings.HasSuffix(name, "s")
}

var confined = words.Of("tool skill plugin extension guest sandbox sandboxed jail jailed confined untrusted")

// IsToolProgram reports whether the name of a program, apart from its folder, says that it is a tool.
func IsToolProgram(path string) bool {
	return extensionPoints.In(path[strings.LastIndexByte(path, '/')+1:])
}

// StartsTool reports whether a function, or what it calls the programs that it starts, speaks of a tool or a sandbox.
func StartsTool(fn *program.Func, programs []*program.Value) bool {
	return confined.In(fn.String()) || slices.ContainsFunc(programs, func(v *program.Value) bool { return confined.In(v.String()) })
}

var reloading = words.Of("reload refresh")

// IsReload reports whether the name of a function says that it is called again and again.
func IsReload(name string) bool { return reloading.Starts(name) }
