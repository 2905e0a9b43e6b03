package cli

import (
	"context"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/report/policymap"
)

// inventory succeeds whatever the findings are: it only describes the program.
func (s *session) inventory(ctx context.Context) (status, error) {
	result, err := s.analyse(ctx)
	if err != nil {
		return failed, err
	}
	m := policymap.Map{
		Graph: result.Inventory,
		Gaps:  s.gaps(result),
		Path:  func(at ir.Position) string { return relative(s.request.Dir, result.Path(at)) },
	}
	if !s.opts.candidates {
		m.Graph.Candidates = nil
	}
	for _, i := range open(s.flaws(result)) {
		m.Findings = append(m.Findings, i.Finding)
	}
	if err := policymap.Write(s.stdout, s.opts.format, m); err != nil {
		return failed, err
	}
	s.noteGaps(result)
	s.notef("%s", coverage(result))
	if len(result.Errors) > 0 {
		return failed, nil
	}
	return clean, nil
}
