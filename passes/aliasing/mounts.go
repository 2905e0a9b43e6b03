package aliasing

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
)

// A mount is a directory or file that the program opens to the tool. Paths are spelled as by valueflow.Texts.
type mount struct {
	source     string // on the host; empty if the mount only makes its target read-only
	target     string // where the tool sees it
	writable   bool
	inherited  bool // it is the runtime's own working directory
	isFolder   bool // it cannot be a single file
	ordered    bool // a later mount covers it, however deep it lies
	isCheckout bool // it is no mount, but a project whose settings are merged over the user's
	isOneOf    bool // its target has other spellings, as an entry of a list does
	isRemount  bool // it changes a mount that is there
	pinned     bool // the folders above it cannot be renamed

	refused []string // the names and paths that a built-in tool will not write

	site  *program.Value
	rank  int // its place among the mounts of one script
	how   string
	level evidence.Level // of the tool
}

func (m *mount) String() string {
	if !m.writable && !m.isCheckout {
		return "the read-only mount " + valueflow.Readable(m.source)
	}
	return m.how + " " + valueflow.Readable(m.source)
}

// compare returns a positive number if m explains better than another mount why a file in both is writable.
func (m *mount) compare(other *mount) int {
	switch {
	case m.isCheckout == other.isCheckout:
		return cmp.Or(cmp.Compare(m.level, other.level), cmp.Compare(len(m.source), len(other.source)))
	case m.isCheckout:
		return -1
	}
	return 1
}

// mounts are all that a program has.
type mounts []*mount

// add adds a mount for each source. Without targets, the tool sees each under its own name.
func (ms *mounts) add(m mount, sources, targets []string) {
	for _, source := range sources {
		if !isSpecific(source) {
			continue
		}
		if len(sources) > 1 && isBareHome(source) {
			continue // it comes from a helper's branch for the argument "~", which no caller is assumed to pass
		}
		seenAt := targets
		if len(targets) == 0 || slices.Equal(sources, targets) {
			seenAt = []string{source}
		}
		for _, target := range seenAt {
			if target == "" {
				continue
			}
			each := m
			each.isOneOf = m.isOneOf || len(sources) > 1
			each.source, each.target = absolute(source), absolute(target)
			*ms = append(*ms, &each)
		}
	}
}

// exposing returns a mount through which the tool can change a file, or nil.
// An inherited directory counts if sharesDirectory holds for the start of its child: only a child
// that starts in the same run as a load is shown to have the load's working directory.
func (ms mounts) exposing(file string, sharesDirectory func(starts ...*program.Value) bool) (best *mount) {
	if file == "" || file[0] == '-' {
		return nil
	}
	folder, file := valueflow.FolderOf(file), absolute(file)
	for _, m := range ms {
		rest, holds := cutDir(file, m.source)
		if m.source == folder {
			rest, holds = path.Base(file), true
		}
		switch {
		case !m.writable, !holds, m.isFolder && rest == "":
		case m.source == "/" && isOptional(m.site): // a writable root on request is a deliberate opt-out
		case rest == "" && strings.HasSuffix(file, "[i]›"): // two arguments need not be the same one
		case best != nil && m.compare(best) <= 0:
		case ms.protects(m, rest):
		case m.inherited && !sharesDirectory(m.site):
		default:
			best = m
		}
	}
	return best
}

// isOptional reports whether a function can go on without an instruction, other than to fail.
func isOptional(v *program.Value) bool {
	return slices.ContainsFunc(v.Block.Controls(), func(edge program.Edge) bool {
		other := edge.Other().To()
		exits := len(other.Succs) == 0 && other.Last().Op != ir.Return
		return !exits && !other.ReturnsFailure()
	})
}

// keeps reports whether the program gives the tool the folder of a file, and protects that file in it.
func (ms mounts) keeps(file string) bool {
	file = absolute(file)
	return slices.ContainsFunc(ms, func(m *mount) bool {
		rest, holds := cutDir(file, m.source)
		return m.writable && holds && ms.protects(m, rest)
	})
}

// protects reports whether a read-only mount covers the file at rest below a writable one. The tool
// can rename any folder between the two and put its own in its place, unless that is a mount point too.
func (ms mounts) protects(writable *mount, rest string) bool {
	if writable.refuses(rest) {
		return true
	}
	file := path.Join(writable.target, rest)
	return slices.ContainsFunc(ms, func(cover *mount) bool {
		if cover.writable {
			return false
		}
		if cover.ordered && cover.precedes(writable) {
			return false
		}
		if _, covers := cutDir(file, cover.target); !covers {
			return false
		}
		if cover.target == writable.target {
			return cover.replaces(writable)
		}
		between, isBelow := cutDir(cover.target, writable.target)
		if !isBelow {
			return cover.ordered && writable.precedes(cover)
		}
		for dir := path.Dir(between); dir != "." && !cover.pinned; dir = path.Dir(dir) {
			if !slices.ContainsFunc(ms, func(m *mount) bool { return m.target == path.Join(writable.target, dir) }) {
				return false
			}
		}
		return true
	})
}

// replaces reports whether m takes the place of a writable mount with the same target. Otherwise
// the two are modes to choose from, or rules whose rights add up.
func (m *mount) replaces(writable *mount) bool {
	switch {
	case m.pinned:
		return true
	case writable.source == "/":
		return true // a writable root, where it could be read-only, is a deliberate opt-out
	case !m.ordered, m.isOneOf && !m.isRemount:
		return false
	case m.site.Func() != writable.site.Func():
		return true
	}
	return m.site == writable.site || writable.site.Precedes(m.site)
}

// precedes reports whether m is always made before another mount.
func (m *mount) precedes(other *mount) bool {
	if m.site == other.site {
		return m.rank < other.rank
	}
	return m.site.IsBefore(other.site)
}
