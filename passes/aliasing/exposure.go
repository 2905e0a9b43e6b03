package aliasing

import (
	"sync"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
)

// exposures knows which files a tool can write through a descriptor that it is given.
type exposures struct {
	*check.Subject
	byOrigin map[*program.Value][]opening
	byPath   map[string][]opening
	guards   func() *guards
}

// An opening is the call that opens a file, with a hand-over by which the tool gets it.
type opening struct {
	*handover
	file *valueflow.Step
}

func newExposures(s *check.Subject, handovers []*handover) *exposures {
	e := &exposures{
		Subject:  s,
		byOrigin: map[*program.Value][]opening{},
		byPath:   map[string][]opening{},
		guards:   sync.OnceValue(func() *guards { return findGuards(s) }),
	}
	for _, h := range handovers {
		for _, file := range h.origins {
			e.byOrigin[file.Value] = append(e.byOrigin[file.Value], opening{h, file})
			if s.Row(file.Site(), nil, model.Open, model.Create) == nil || !isWritable(s, file) {
				continue
			}
			for _, path := range s.Texts(file.With(file.Value)) {
				if isSpecific(path) {
					e.byPath[path] = append(e.byPath[path], opening{h, file})
				}
			}
		}
	}
	return e
}

// ofFile returns the hand-over by which a tool can write the file that an origin opens, or nil.
func (e *exposures) ofFile(file *valueflow.Step) *handover {
	if !isWritable(e.Subject, file) {
		return nil
	}
	for _, o := range e.byOrigin[file.Value] {
		if o.file.Frame.Agrees(file.Frame) && !e.isProtected(file, o.handover) {
			return o.handover
		}
	}
	return nil
}

// ofPath returns the hand-over of a descriptor that is open for writing on the file at path, and where that is opened.
func (e *exposures) ofPath(path string) (*handover, *valueflow.Step) {
	for _, o := range e.byPath[path] {
		if !e.isProtected(o.file, o.handover) {
			return o.handover, o.file
		}
	}
	return nil, nil
}

// isWritable reports whether a descriptor lets its holder write. A memfd can always be reopened for that.
func isWritable(s *check.Subject, file *valueflow.Step) bool {
	switch row := s.Row(file.Site(), file.Frame, model.Memfd, model.Create, model.Open); {
	case row == nil:
		return false
	case row.Effect != model.Open:
		return true
	default:
		return opensForWriting(s, file.Ref, row)
	}
}
