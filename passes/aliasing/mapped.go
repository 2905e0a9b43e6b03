package aliasing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// checkMapped finds policy that decisions read in place from a mapping whose backing a tool can write.
func checkMapped(s *check.Subject) {
	if len(s.Calls(model.Map, model.MapShared)) == 0 {
		return
	}
	b := &backings{newExposures(s, findHandovers(s)), findMounts(s)}
	var mappings []pointsto.Set
	for _, call := range s.Calls(model.Map, model.MapShared) {
		mappings = append(mappings, resultsOf(s, call))
	}
	walkEnforced(s, suspects{locations: pointsto.Union(mappings...)}, func(step *valueflow.Step, read policy.Read) bool {
		call := step.Site()
		row := s.Row(call, step.Frame, model.Map, model.MapShared)
		if row == nil {
			return true
		}
		var t check.Trace
		why := "it is System V memory, which any process of the same user can attach"
		if row.Effect == model.Map {
			why = b.flaw(step.With(call), row, &t)
		}
		if why != "" {
			t.Add(call, "it is mapped here; PROT_READ and MAP_PRIVATE do not stop later writes from showing")
			t.Flow(step)
			t.Enforcement(read, "the mapping")
			s.Report(call, finding.Finding{
				Rule:       "policy-mapped",
				Message:    fmt.Sprintf("%s decides by this mapping, which the tool can write: %s", decider(read), why),
				Trace:      t,
				Confidence: evidence.Confidence(read.Level()),
				Remedy:     "Decide by a copy on the heap, or make a memfd with MFD_ALLOW_SEALING, and seal it with F_SEAL_WRITE, F_SEAL_SHRINK and F_SEAL_GROW before it is mapped or the tool gets it.",
			})
		}
		return false
	})
}

// backings holds the ways in which a tool can get at the file behind a mapping.
type backings struct {
	*exposures
	mounts mounts
}

// flaw says how a tool can write the file behind a mapping, or returns "".
func (b *backings) flaw(mapping valueflow.Ref, row *model.Row, t *check.Trace) string {
	s := b.Subject
	if s.MayHaveBits(s.Flags(mapping, row), row.Mask) {
		return ""
	}
	for _, file := range s.Origins(mapping.With(mapping.Value.Operand(row.Subject))) {
		if h := b.ofFile(file); h != nil {
			t.Add(file.Value, "the file is made here, and is not sealed")
			t.Add(h.site, "the tool gets its descriptor %s", h.how)
			return "it gets the descriptor " + h.how
		}
		if s.Row(file.Site(), nil, model.Open, model.Create) == nil {
			continue
		}
		for _, path := range s.Texts(file.With(file.Value)) {
			if why, at := b.pathFlaw(file, path); why != "" {
				t.Add(file.Value, "%s is opened here", valueflow.Readable(path))
				if at != nil {
					t.Add(at, "%s", why)
				}
				return why
			}
		}
	}
	return ""
}

func (b *backings) pathFlaw(file *valueflow.Step, path string) (why string, at *program.Value) {
	if strings.HasPrefix(path, "/dev/shm") {
		return "the file is in /dev/shm", nil
	}
	if m := b.mounts.exposing(path, load{Step: file}.isFollowedBy); m != nil {
		return "the file lies under " + m.String(), m.site
	}
	if h, _ := b.ofPath(path); h != nil {
		return "it gets the file, open for writing, " + h.how, h.site
	}
	if !isSpecific(path) {
		return "", nil
	}
	for _, child := range b.Children {
		for _, list := range listsOf(child) {
			if slices.ContainsFunc(b.Words(list), func(word string) bool { return strings.HasSuffix(word, path) }) {
				return "it is told the path of the file", list.Value
			}
		}
	}
	return "", nil
}
