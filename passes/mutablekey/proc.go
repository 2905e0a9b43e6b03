package mutablekey

import (
	"regexp"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/words"
)

var procPath = regexp.MustCompile(`^/proc/(self|thread-self|[^/]*‹[^/]*)/(?:task/[^/]*/)?([a-z]+)`)

// procFile returns the name that a file under /proc gives away.
func (t *tracer) procFile(s *valueflow.Step, path valueflow.Ref) *origin {
	if !t.mentionsProc(s) {
		return nil
	}
	for _, text := range t.Texts(path) {
		m := procPath.FindStringSubmatch(text)
		if m == nil {
			continue
		}
		isOwn := strings.HasSuffix(m[1], "self")
		k := keyIn(s, m[2])
		switch {
		case k != nil && (!isOwn || t.isWhileDeciding(s)):
			return &origin{Step: s, kind: k, isOwn: isOwn}
		case t.Strict && !isOwn && m[2] != "mem" && m[2] != "fd":
			return &origin{Step: s, kind: keyPID}
		}
	}
	return nil
}

// mentionsProc reports whether a package on the way to a step spells a path under /proc. Most files lie elsewhere.
func (t *tracer) mentionsProc(s *valueflow.Step) bool {
	return slices.ContainsFunc(valueflow.Stack(s.Ref), func(ref valueflow.Ref) bool {
		pkg := ref.Value.Func().Pkg
		mentions, known := t.procs[pkg]
		if !known {
			mentions = slices.ContainsFunc(pkg.Strings, func(text string) bool { return strings.HasPrefix(text, "/proc") })
			t.procs[pkg] = mentions
		}
		return mentions && (s.Frame == nil || s.Frame.Depth <= maxProcDepth)
	})
}

// maxProcDepth is how many helpers may lie between a key and the file that it is read from.
const maxProcDepth = 6

// keyIn returns the kind of name in a file. The stat and status files hold several, so what is done with them decides.
func keyIn(s *valueflow.Step, file string) *kind {
	for _, k := range kinds {
		if slices.Contains(k.procFile, file) {
			return k
		}
	}
	if file != "stat" && file != "status" {
		return nil
	}
	for _, step := range s.Chain() {
		names := names.Of(step)
		if step.Frame != nil {
			names = append(names, step.Frame.Callee.Name())
		}
		switch {
		case stableFields.In(names...):
			return nil
		case pidFields.In(names...):
			return keyPID
		case nameFields.In(names...):
			return keyName
		}
	}
	return nil
}

// What programs call the fields of stat and status.
var (
	stableFields = words.Of("start starttime uid gid")
	pidFields    = words.Of("ppid parent tgid")
	nameFields   = words.Of("comm name")
)
