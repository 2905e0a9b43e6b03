package names

import (
	"strings"

	"github.com/policylint/policylint/internal/roles/words"
)

var extensionPoints = words.Of("tool skill plugin extension guest")

// IsExtensionPoint reports whether the name of a type says that one tool stands behind it, as "Tool" and "SkillFunc" do.
func IsExtensionPoint(name string) bool {
	name = strings.TrimSuffix(strings.TrimSuffix(name, "Func"), "Fn")
	return extensionPoints.Ends(name) && !strings.HasSuffix(name, "s")
}
