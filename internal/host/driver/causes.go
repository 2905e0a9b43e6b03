package driver

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/host/driver/typecheck"
)

// A cause is one reason why code did not load, however many packages it affects.
type cause struct {
	subject  string // an import path, or the folder of a module
	messages []string
	fatal    bool // the config does not accept all of it

	importers       []string // of what is missing, or of a broken dependency
	skipped, opaque []string // functions and variables
}

// causes gathers the causes of a graph.
type causes struct {
	*graph
	list      []*cause
	byKey     map[string]*cause
	importers map[*node][]*node
}

// reportCauses adds an error to the result for each cause, and reports whether there is any.
func (g *graph) reportCauses(s *scope) bool {
	c := &causes{graph: g, byKey: make(map[string]*cause), importers: make(map[*node][]*node)}
	for _, n := range g.all {
		for _, p := range n.Imports {
			c.importers[g.nodes[p]] = append(c.importers[g.nodes[p]], n)
		}
	}
	var ofScope *cause
	if g.listFailure != nil {
		ofScope = c.add(s.dir, g.relative(s.dir), g.listFailure.Error(), allAccepted(g.own))
	}
	nearest := make(map[*node]*cause)
	for _, n := range g.all {
		var own *cause
		switch {
		case ofScope != nil && n.Missing() && !g.inOwnModule(n):
			own = ofScope
			c.addImporters(own, n)
		case n.Missing() || !n.FirstParty():
			own = c.addLibrary(n)
		default:
			own = c.addPackage(n)
		}
		nearest[n] = own
		for _, p := range n.Imports {
			nearest[n] = cmp.Or(nearest[n], nearest[g.nodes[p]])
		}
		for _, gap := range n.gaps {
			if name := n.Name + "." + gap.Name; gap.Skipped && nearest[n] != nil {
				nearest[n].skipped = append(nearest[n].skipped, name)
			} else if own != nil {
				own.opaque = append(own.opaque, name)
			}
		}
	}
	for _, cause := range c.list {
		if e := g.errorOf(cause.subject, cause.String()); cause.fatal {
			g.result.Errors = append(g.result.Errors, e)
		} else {
			g.result.Tolerated = append(g.result.Tolerated, e)
		}
	}
	return len(c.list) > 0
}

func (c *causes) add(key, subject, message string, accepted bool) *cause {
	known := c.byKey[key]
	if known == nil {
		known = &cause{subject: subject}
		c.byKey[key], c.list = known, append(c.list, known)
	}
	if !slices.Contains(known.messages, message) {
		known.messages = append(known.messages, message)
	}
	known.fatal = known.fatal || !accepted
	return known
}

// addPackage adds the errors of a first-party package that has code, and returns the first cause.
// A name that an import lacks counts against that import, since all its importers lack it.
func (c *causes) addPackage(n *node) (first *cause) {
	if n.NeedsNewerGo() {
		message := fmt.Sprintf("the module requires go >= %s, and policylint was built with %s", n.Module.GoVersion, runtime.Version())
		first = c.add("go "+n.Module.Path, n.Module.Path, message, n.accepts(""))
	}
	if n.Error != nil {
		file, _, _ := strings.Cut(filepath.Base(n.Error.Pos), ":")
		first = c.add(n.Path(), n.Path(), c.listError(n), n.accepts(file))
	}
	for _, p := range n.problems {
		path := cmp.Or(p.Lacking, n.Path())
		first = cmp.Or(first, c.add(path, path, n.describe(p), n.accepts(p.File) || n.config.Tolerates(path)))
	}
	return first
}

// addLibrary adds the errors of a dependency, or of a package that is missing.
// The packages of a module that cannot be had have the same message, and so are one cause.
func (c *causes) addLibrary(n *node) (added *cause) {
	if n.Error == nil && len(n.problems) == 0 {
		return nil
	}
	users := c.users(n)
	if len(users) == 0 && !n.FirstParty() {
		return nil // the error is that of a pattern
	}
	accepted := !slices.ContainsFunc(users, func(u *node) bool { return !u.accepts("") && !u.config.Tolerates(n.Path()) })
	if n.FirstParty() {
		accepted = n.accepts("") || accepted && len(users) > 0
	}
	key := n.Path()
	if n.Missing() && !n.FirstParty() {
		message := strings.TrimSpace(n.Error.Err)
		key, added = message, c.add(message, n.Path(), message, accepted)
	} else if n.Error != nil {
		added = c.add(key, n.Path(), c.listError(n), accepted)
	}
	for _, p := range n.problems {
		added = c.add(key, n.Path(), n.describe(p), accepted)
	}
	c.addImporters(added, n)
	return added
}

func (c *causes) addImporters(to *cause, n *node) {
	for _, user := range c.users(n) {
		to.importers = append(to.importers, user.Path())
	}
}

// users returns the first-party packages that import n, directly or through dependencies.
func (c *causes) users(n *node) (users []*node) {
	seen := make(map[*node]bool)
	for todo := slices.Clone(c.importers[n]); len(todo) > 0; todo = todo[1:] {
		switch above := todo[0]; {
		case seen[above]:
		case above.FirstParty():
			users = append(users, above)
		default:
			todo = append(todo, c.importers[above]...)
		}
		seen[todo[0]] = true
	}
	return users
}

func (g *graph) inOwnModule(n *node) bool {
	return slices.ContainsFunc(g.own, func(own *node) bool {
		return own.Module != nil && strings.HasPrefix(n.Path()+"/", own.Module.Path+"/")
	})
}

// accepts reports whether the config of a first-party package accepts an error
// in the file with a base name, or for "" in all of its files.
func (n *node) accepts(file string) bool {
	if n.config.Tolerates(strings.TrimSuffix(n.Path(), "_test")) || n.config.Excluded(n.Dir) {
		return true
	}
	paths := n.Sources()
	if strings.HasSuffix(file, ".go") {
		paths = n.Abs([]string{file})
	}
	return len(paths) > 0 && !slices.ContainsFunc(paths, func(path string) bool { return !n.config.Excluded(path) })
}

func allAccepted(nodes []*node) bool {
	return len(nodes) > 0 && !slices.ContainsFunc(nodes, func(n *node) bool { return !n.accepts("") })
}

func (g *graph) listError(n *node) string {
	pos, message := n.Error.Pos, strings.TrimSpace(n.Error.Err)
	switch {
	case pos == "":
		return message
	case !filepath.IsAbs(pos):
		pos = filepath.Join(g.cmd.Dir, pos)
	}
	return pos + ": " + message
}

func (n *node) describe(p typecheck.Problem) string {
	switch path := filepath.Join(n.Dir, p.File); {
	case p.File == "":
		return p.Message
	case p.Line == 0:
		return fmt.Sprintf("%s: %s", path, p.Message)
	default:
		return fmt.Sprintf("%s:%d:%d: %s", path, p.Line, p.Column, p.Message)
	}
}

// listed is how many messages or names an error spells out.
const listed = 5

func (c *cause) String() string {
	lines := slices.Clone(c.messages[:min(len(c.messages), listed)])
	if more := len(c.messages) - listed; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	if slices.ContainsFunc(c.messages, asksForNewerGo) {
		lines = append(lines, "put that Go or a later one on the PATH, and rebuild policylint with it: go install github.com/policylint/policylint/cmd/policylint@latest")
	}
	add := func(label string, names []string) {
		names = slices.Compact(slices.Sorted(slices.Values(names)))
		if more := len(names) - listed; more > 0 {
			lines = append(lines, fmt.Sprintf("%s %s and %d more", label, strings.Join(names[:listed], ", "), more))
		} else if len(names) > 0 {
			lines = append(lines, label+" "+strings.Join(names, ", "))
		}
	}
	add("what is missing counts as an unmodelled library in", slices.Concat(c.importers, c.opaque))
	add("skipped", c.skipped)
	return strings.Join(lines, "\n")
}

// asksForNewerGo recognises the words of the go command and of the type checker.
func asksForNewerGo(message string) bool {
	return strings.Contains(message, "requires go >= ") || strings.Contains(message, "requires newer Go version")
}
