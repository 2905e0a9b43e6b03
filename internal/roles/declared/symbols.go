package declared

import (
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/roles/inventory"
)

// The roles that only a reviewed inventory gives.
const (
	ListedEntry = "listed entry" // if it is an entry point, it is a certain one
	Child       = "child"        // the processes that it starts are tools
)

// EntryOf returns the role of an entry point that leads to one writer.
func EntryOf(writer inventory.Symbol) string { return "entry of " + string(writer) }

// Not is the prefix of a configured role that is withdrawn.
const Not = "not "

// SymbolOf returns the name under which a role can be declared for s, or "" if it has
// none, as the field of a local type has not. The initializers of a package share one.
func SymbolOf(s *program.Symbol) inventory.Symbol {
	if s == nil || s.Path == "" {
		return ""
	}
	name, _, _ := strings.Cut(s.Name, "#")
	if strings.ContainsAny(name, "·$*") {
		return ""
	}
	return inventory.Symbol(s.Path + "." + name)
}

// Callee returns the function or method by which a call has a role, or "".
func (d Roles) Callee(role string, call *program.Value) inventory.Symbol {
	if len(d) == 0 || !call.IsCall() {
		return ""
	}
	if d.Gives(role, call.Symbol) {
		return SymbolOf(call.Symbol)
	}
	for _, fn := range call.Callees() {
		if d.Gives(role, fn.Symbol) {
			return SymbolOf(fn.Outermost().Symbol)
		}
	}
	return ""
}
