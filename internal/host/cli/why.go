package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/host/suite"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
	"github.com/policylint/policylint/internal/rule/why"
	"github.com/policylint/policylint/internal/text/suggest"
)

// A linkedProgram is one program, with its declarations.
type linkedProgram struct {
	members []*driver.Member
	pkgs    []*ir.Package
	opts    check.Options
	places  []*why.Place
}

// why explains one place, in the largest of the programs that have it.
func (s *session) why(ctx context.Context) (status, error) {
	target := s.opts.args[0]
	s.request.Patterns = s.opts.args[1:]
	programs, err := s.programs(ctx)
	if err != nil {
		return failed, err
	}
	r, err := s.review(ctx)
	if err != nil {
		return failed, err
	}
	p, at, err := s.find(target, programs, r.Result)
	if err != nil {
		s.noteGaps(r.Result)
		return failed, err
	}
	var known []finding.Finding
	for _, f := range r.Findings {
		known = append(known, f.Finding)
	}
	answer, err := interruptible(ctx, func() (*why.Answer, error) {
		return why.Explain(p.pkgs, analyzer.Rules(suite.Analyzers()), p.opts, at, known)
	})
	if err != nil {
		return failed, err
	}
	// The trials take several times as long as a run, so what is known comes first.
	page := whyPage{session: s, result: r.Result}
	page.write(p, at, answer, slices.DeleteFunc(r.issues, func(i issue) bool { return !at.Touches(i.Finding) }))
	if _, err := page.WriteTo(s.stdout); err != nil {
		return failed, err
	}
	if !answer.IsFound {
		advice, err := s.advise(ctx, p, answer)
		if err != nil {
			return failed, err
		}
		page.advice(advice, answer.Unmodelled)
		if _, err := page.WriteTo(s.stdout); err != nil {
			return failed, err
		}
	}
	s.noteGaps(r.Result)
	if len(r.Errors) > 0 {
		return failed, nil
	}
	return clean, nil
}

func (s *session) advise(ctx context.Context, p *linkedProgram, answer *why.Answer) (why.Advice, error) {
	progress := s.progress()
	defer progress.stop()
	trial := 0
	return interruptible(ctx, func() (why.Advice, error) {
		return answer.Advise(func(opts check.Options) (check.Result, error) {
			trial++
			progress.update(fmt.Sprintf("trial run %d", trial), 0, 0)
			return analyzer.Check(suite.Analyzers(), p.pkgs, opts)
		}), nil
	})
}

// interruptible runs an analysis, and leaves it behind on an interrupt, since it cannot be stopped.
func interruptible[T any](ctx context.Context, analyse func() (T, error)) (none T, _ error) {
	var result T
	done := make(chan error, 1)
	go func() {
		defer func() {
			if p := recover(); p != nil {
				done <- fmt.Errorf("internal error: %v", p)
			}
		}()
		var err error
		result, err = analyse()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// programs returns the programs of the request, the largest first.
func (s *session) programs(ctx context.Context) (all []*linkedProgram, err error) {
	request := s.request
	request.Divert = func(members []*driver.Member) { all = append(all, &linkedProgram{members: members}) }
	if _, err := s.drive(ctx, request); err != nil {
		return nil, err
	}
	decoded := make(map[*driver.Member]*ir.Package)
	for _, p := range all {
		for _, m := range p.members {
			if decoded[m] == nil {
				if decoded[m], err = ir.Decode(m.Unit.IR); err != nil {
					return nil, err
				}
			}
			p.pkgs = append(p.pkgs, decoded[m])
		}
		p.opts = p.members[len(p.members)-1].Config.Options()
		p.opts.Strict = p.opts.Strict || s.opts.strict
		p.places = why.Places(p.opts.Link(p.pkgs))
	}
	slices.SortStableFunc(all, func(a, b *linkedProgram) int { return cmp.Compare(len(b.places), len(a.places)) })
	return all, nil
}

var fileLine = regexp.MustCompile(`^(.*\.go):([0-9]{1,9})(?::[0-9]+)?:?$`)

// find returns the place that the user means, and the first program that has it.
func (s *session) find(target string, programs []*linkedProgram, result *driver.Result) (*linkedProgram, *why.Place, error) {
	if match := fileLine.FindStringSubmatch(target); match != nil {
		line, _ := strconv.Atoi(match[2]) // it has at most nine digits
		return findLine(target, filepath.Clean(s.abs(match[1])), line, programs, result)
	}
	if strings.HasSuffix(target, ".go") {
		return nil, nil, fmt.Errorf("give a line as well: %s:LINE", target)
	}
	return findSymbol(target, programs)
}

func findLine(target, path string, line int, programs []*linkedProgram, result *driver.Result) (*linkedProgram, *why.Place, error) {
	if result.File(path) == nil {
		if i := slices.IndexFunc(result.Skipped, func(s driver.Skipped) bool { return s.Path == path }); i >= 0 {
			return nil, nil, fmt.Errorf("%s was not analysed: the build leaves it out, by %s", target, result.Skipped[i].Reason)
		}
		return nil, nil, fmt.Errorf("%s was not analysed: no package of this run has that file; a test file needs -tests", target)
	}
	for _, p := range programs {
		for _, at := range p.places {
			pos := ir.Position{Package: at.Pos.Package, File: at.Pos.File, Line: line}
			if at.Spans(pos) && result.Path(pos) == path {
				if line != at.Pos.Line {
					at.Line = line
				}
				return p, at, nil
			}
		}
	}
	return nil, nil, fmt.Errorf("%s lies in no function, type, field or variable that the program uses; give the line of a statement or a declaration", target)
}

func findSymbol(name string, programs []*linkedProgram) (in *linkedProgram, found *why.Place, err error) {
	var matches, all []string
	for _, p := range programs {
		for _, at := range p.places {
			all = append(all, at.Symbol.Name())
			if !at.IsNamed(name) {
				continue
			}
			matches = append(matches, string(at.Symbol))
			if found == nil {
				in, found = p, at
			}
		}
	}
	slices.Sort(matches)
	matches = slices.Compact(matches)
	switch {
	case len(matches) > 1:
		return nil, nil, fmt.Errorf("%s could mean any of these:\n%s", name, strings.Join(matches, "\n"))
	case found != nil:
		return in, found, nil
	case len(all) == 0:
		return nil, nil, fmt.Errorf("no symbol is named %.200q", name)
	}
	return nil, nil, fmt.Errorf("no symbol is named %.200q; the nearest is %s", name, suggest.Nearest(name[strings.LastIndexByte(name, '/')+1:], all))
}
