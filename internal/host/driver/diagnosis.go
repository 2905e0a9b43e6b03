package driver

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/host/driver/golist"
	"github.com/policylint/policylint/internal/host/driver/typecheck"
)

// A diagnosis gathers the causes of one graph. Those of a run are shared, since modules may lack the same dependency.
type diagnosis struct {
	*graph
	importers map[*node][]*node
	found     bool
}

// diagnose adds the graph's causes to those of the run, and reports whether it has any.
func (g *graph) diagnose(s *scope) bool {
	d := &diagnosis{graph: g, importers: make(map[*node][]*node)}
	for _, n := range g.all {
		for _, p := range n.Imports {
			d.importers[g.nodes[p]] = append(d.importers[g.nodes[p]], n)
		}
	}
	var ofScope *cause
	if g.listFailure != nil {
		ofScope = d.add(s.dir, g.relative(s.dir), g.listFailure.Error(), allAccepted(g.own))
	}
	for _, u := range g.cmd.Emptied {
		d.addUnavailable(u)
	}
	nearest := make(map[*node]*cause)
	for _, n := range g.all {
		var own *cause
		switch {
		case ofScope != nil && n.Missing() && !g.inOwnModule(n):
			own = ofScope
			d.addImporters(own, n)
		case n.Missing() || !n.FirstParty():
			own = d.addLibrary(n)
		default:
			own = d.addPackage(n)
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
	return d.found
}

// reportCauses adds an error to the result for each cause.
func (r *run) reportCauses() {
	for _, cause := range r.causes {
		if e := r.errorOf(cause.subject, cause.String()); cause.fatal {
			r.result.Errors = append(r.result.Errors, e)
		} else {
			r.result.Tolerated = append(r.result.Tolerated, e)
		}
	}
}

func (d *diagnosis) add(key, subject, message string, accepted bool) *cause {
	known := cmp.Or(d.causes[key], &cause{subject: subject})
	d.causes[key], d.found = known, true
	if !slices.Contains(known.messages, message) {
		known.messages = append(known.messages, message)
	}
	known.fatal = known.fatal || !accepted
	return known
}

// addPackage adds the errors of a first-party package that has code, and returns the first cause.
// A name that an import lacks counts against that import, since all its importers lack it.
func (d *diagnosis) addPackage(n *node) (first *cause) {
	if n.NeedsNewerGo() {
		message := fmt.Sprintf("the module requires go >= %s, and policylint was built with %s", n.Module.GoVersion, runtime.Version())
		first = d.add("go "+n.Module.Path, n.Module.Path, message, n.accepts(""))
	}
	if n.Error != nil {
		file, _, _ := strings.Cut(filepath.Base(n.Error.Pos), ":")
		first = d.add(n.Path(), n.Path(), d.listError(n), n.accepts(file))
	}
	for _, p := range n.problems {
		path := cmp.Or(p.Lacking, n.Path())
		first = cmp.Or(first, d.add(path, path, n.describe(p), n.accepts(p.File) || n.config.Tolerates(path)))
	}
	return first
}

// addLibrary adds the errors of a dependency, or of a package that is missing.
func (d *diagnosis) addLibrary(n *node) (added *cause) {
	if n.Error == nil && len(n.problems) == 0 {
		return nil
	}
	users := d.users(n)
	if len(users) == 0 && !n.FirstParty() {
		return nil // the error is that of a pattern
	}
	accepted := !slices.ContainsFunc(users, func(u *node) bool { return !u.accepts("") && !u.config.Tolerates(n.Path()) })
	if n.FirstParty() {
		accepted = n.accepts("") || accepted && len(users) > 0
	}
	key := n.Path()
	if u := d.unavailable(n); u != nil {
		added = d.add(u.Path, u.Path, u.Message, accepted)
	} else if n.Missing() && !n.FirstParty() {
		message := strings.TrimSpace(n.Error.Err)
		added = d.add(d.keyOfMissing(message), n.Path(), message, accepted)
	} else if n.Error != nil {
		added = d.add(key, n.Path(), d.listError(n), accepted)
	}
	for _, p := range n.problems {
		added = d.add(key, n.Path(), n.describe(p), accepted)
	}
	d.addImporters(added, n)
	return added
}

// addUnavailable adds a module that cannot be had. If packages of it are imported, those say whether that is accepted.
func (d *diagnosis) addUnavailable(u *golist.Unavailable) {
	isImported := slices.ContainsFunc(d.all, func(n *node) bool { return n.Missing() && u.Holds(n.Path()) })
	isTolerated := !slices.ContainsFunc(d.own, func(n *node) bool { return !n.accepts("") && !n.config.Tolerates(u.Path) })
	d.add(u.Path, u.Path, u.Message, isImported || isTolerated)
}

// unavailable returns the module for lack of which a package is missing, or nil.
func (g *graph) unavailable(n *node) (innermost *golist.Unavailable) {
	if !n.Missing() || n.FirstParty() {
		return nil
	}
	for _, u := range g.cmd.Emptied {
		if u.Holds(n.Path()) && (innermost == nil || len(u.Path) > len(innermost.Path)) {
			innermost = u
		}
	}
	return innermost
}

// keyOfMissing tells apart the causes of missing packages by the go command's message. That
// is the same for all of a module that cannot be had, but not for all that one go.sum or vendor folder lacks.
func (d *diagnosis) keyOfMissing(message string) string {
	for _, kind := range []string{"missing go.sum entry", "disabled by -mod=vendor"} {
		if strings.Contains(message, kind) {
			return d.cmd.Dir + ": " + kind
		}
	}
	return message
}

func (d *diagnosis) addImporters(to *cause, n *node) {
	for _, user := range d.users(n) {
		to.importers = append(to.importers, user.Path())
	}
}

// users returns the first-party packages that import n, directly or through dependencies.
func (d *diagnosis) users(n *node) (users []*node) {
	seen := make(map[*node]bool)
	for todo := slices.Clone(d.importers[n]); len(todo) > 0; todo = todo[1:] {
		switch above := todo[0]; {
		case seen[above]:
		case above.FirstParty():
			users = append(users, above)
		default:
			todo = append(todo, d.importers[above]...)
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
