package aliasing

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// isMereName reports whether a load's file is a bare word that the same call also looks up in a folder,
// as where a setting may be the name of a profile or the path of one.
func (l load) isMereName(all []load) bool {
	if strings.ContainsAny(l.file, "/.‹") {
		return false
	}
	return slices.ContainsFunc(all, func(other load) bool {
		return other.Site() == l.Site() && strings.HasPrefix(path.Base(other.file), l.file+".")
	})
}

// causeOf returns what the files that count as one have in common: their name, such as that of each skill's manifest, or else their folder's.
func causeOf(file string) string {
	file = absolute(file)
	for _, named := range []string{file, path.Dir(file)} {
		if hasName(named) {
			return path.Base(named)
		}
	}
	return file
}

// checkFile finds policy that is loaded from a path which the same program lets the tool write.
func checkFile(s *check.Subject) {
	ms := findMounts(s)
	for _, m := range ms {
		if m.writable {
			s.Saw(check.WritableFolder, valueflow.Ref{Value: m.site}, m.source)
		}
	}
	if !slices.ContainsFunc(ms, func(m *mount) bool { return m.writable }) && !runsTools(s) {
		return
	}
	all := findLoads(s)
	v, fallback := &verifier{Subject: s}, newHomeFallback(s, all)
	var exposed []load
	for _, l := range all {
		if l.isMereName(all) {
			continue
		}
		s.Saw(check.RulesFile, l.With(l.Site()), l.file)
		if l.mount = ms.exposing(l.file, l.isFollowedBy); l.mount == nil && !ms.keeps(l.file) {
			l.mount = checkoutOf(s, l, all)
		}
		if l.mount == nil {
			continue
		}
		s.Saw(check.WritableFile, l.With(l.Site()), l.file)
		if l.onlyNarrows(s, all) || fallback.explains(l) {
			continue
		}
		if v.isVerified(l.Step) || isTrusted(s, l.Step) {
			continue
		}
		s.Saw(check.ExposedFile, l.With(l.Site()), l.file)
		exposed = append(exposed, l)
	}
	var files []string
	loadsOf := map[string][]load{}
	for _, l := range v.withoutDropped(exposed) {
		file := causeOf(l.file)
		if loadsOf[file] == nil {
			files = append(files, file)
		}
		loadsOf[file] = append(loadsOf[file], l)
	}
	// One file may have several spellings, so a load that is already reported suppresses the other files that it reads.
	// The file with the most specific mount goes first.
	slices.SortStableFunc(files, func(a, b string) int { return loadsOf[b][0].mount.compare(loadsOf[a][0].mount) })
	covered := map[valueflow.Site]bool{}
	for _, file := range files {
		loads := loadsOf[file]
		if !slices.ContainsFunc(loads, func(l load) bool { return covered[valueflow.SiteOf(l.Ref)] }) {
			reportFile(s, loads)
		}
		for _, l := range loads {
			covered[valueflow.SiteOf(l.Ref)] = true
		}
	}
}

// reportFile reports all the loads of one file as one finding.
func reportFile(s *check.Subject, loads []load) {
	first, m := loads[0], loads[0].mount
	file := valueflow.Readable(first.file)
	var t check.Trace
	consequence := "the tool can rewrite them for the next load"
	remedy := "Keep the file outside every directory that the tool can write, or check it against a signature or a pinned digest before using it."
	if m.isCheckout {
		t.Add(m.site, "the user's own settings are read here")
		consequence = "whoever writes the checkout can widen the user's rules"
		remedy = "Let the project's settings only narrow the user's, or ask the user to trust that content and keep its digest outside the project."
	} else {
		t.Add(m.site, "the tool may write under %s", valueflow.Readable(m.source))
	}
	level := m.level
	if !slices.ContainsFunc(loads, func(l load) bool { return !l.isVetted(s) }) {
		level = evidence.Doubtful
	}
	t.Add(first.Site(), "%s is read here", file)
	t.Flow(first.Step)
	t.Enforcement(first.read, "what was read")
	s.Report(commonSite(loads), finding.Finding{
		Rule:       "policy-file",
		Message:    fmt.Sprintf("the rules of %s are loaded from %s, under %s, so %s", decider(first.read), file, m, consequence),
		Trace:      t,
		Remedy:     remedy,
		Confidence: evidence.Confidence(first.read.Level(), level),
	})
}

// commonSite returns the innermost call that leads to all the loads or, if there is none, the first of them.
func commonSite(loads []load) *program.Value {
	site := loads[0].Site()
	if !slices.ContainsFunc(loads, func(l load) bool { return l.Site() != site }) {
		return site
	}
	for f := loads[0].Frame; f != nil; f = f.Caller {
		if !slices.ContainsFunc(loads, func(l load) bool { return !l.Frame.Has(f.Call) }) {
			return f.Call
		}
	}
	return site
}
