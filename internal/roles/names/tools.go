package names

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/roles/names/internal/words"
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

// StartsTool reports whether a function, or what it calls the programs or images that it starts, speaks of a tool or a sandbox.
func StartsTool(fn *program.Func, programs []*program.Value) bool {
	return confined.In(fn.String()) || slices.ContainsFunc(programs, func(v *program.Value) bool { return confined.In(v.String()) })
}

var reloading = words.Of("reload refresh")

// IsReload reports whether the name of a function says that it is called again and again.
func IsReload(name string) bool { return reloading.Starts(name) }

var (
	flagFields  = words.Of("flag")
	errnoFields = words.Of("error errno err")
	goingOn     = words.Of("allow accept permit resume continue")
)

// IsFlags reports whether a field of a reply is named for its flags.
func IsFlags(field string) bool { return flagFields.In(field) }

// IsErrno reports whether a field of a reply is named for its errno.
func IsErrno(field string) bool { return errnoFields.In(field) }

// IsInjection reports whether a type is named after the kernel's struct seccomp_notif_addfd.
func IsInjection(typeName string) bool { return strings.Contains(strings.ToLower(typeName), "addfd") }

// LetsGoOn reports whether the name of a function says that it lets an intercepted call go on.
func LetsGoOn(function string) bool { return goingOn.In(function) }
