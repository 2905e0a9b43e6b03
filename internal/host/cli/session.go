package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/report"
)

// A session is one command that analyses packages.
type session struct {
	*console
	opts    *options
	request driver.Request

	lines   map[string][]string       // of source files, by absolute path
	wider   map[string]*driver.Result // by what they cover; see conclusive
	matched map[*driver.Result]*suppressions
	warned  []string
}

func newSession(c *console, opts *options) (*session, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	s := &session{console: c, opts: opts}
	s.request = driver.Request{
		Dir:       dir,
		Patterns:  opts.args,
		Tags:      opts.tags,
		Platforms: opts.platforms,
		Tests:     opts.tests,
		Strict:    opts.strict,
		CacheDir:  driver.DefaultCacheDir(),
	}
	if opts.config != "" {
		if s.request.Config, err = config.Load(opts.config); err != nil {
			return nil, err
		}
	}
	if opts.inventory != "" {
		if s.request.Inventory, err = config.ReadInventory(s.abs(opts.inventory), opts.inventory); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// abs returns the path of a file that the user named.
func (s *session) abs(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.request.Dir, name)
}

// warnf keeps a warning for the report.
func (s *session) warnf(format string, args ...any) {
	s.warned = append(s.warned, fmt.Sprintf(format, args...))
}

// analyse runs the session's request on the files as they are now.
func (s *session) analyse(ctx context.Context) (*driver.Result, error) {
	s.lines, s.wider = make(map[string][]string), make(map[string]*driver.Result)
	s.matched, s.warned = make(map[*driver.Result]*suppressions), nil
	return s.drive(ctx, s.request)
}

func (s *session) drive(ctx context.Context, request driver.Request) (*driver.Result, error) {
	p := s.progress()
	defer p.stop()
	request.Progress = p.update
	return driver.Run(ctx, request)
}

// progress starts to show the progress of the analysis, if there is a terminal for that.
func (s *session) progress() *progress {
	if !isTerminal(s.stderr) {
		return startProgress(io.Discard)
	}
	return startProgress(s.stderr)
}

// locate returns a position in the file at an absolute path as the user sees it.
func (s *session) locate(path string, at ir.Position) report.Location {
	lines, ok := s.lines[path]
	if !ok {
		// A file that cannot be read only costs its excerpts.
		source, _ := os.ReadFile(path)
		lines = strings.Split(string(source), "\n")
		s.lines[path] = lines
	}
	l := report.Location{File: relative(s.request.Dir, path), Line: at.Line, Column: at.Column}
	if 0 < at.Line && at.Line <= len(lines) {
		l.Source = strings.TrimSuffix(lines[at.Line-1], "\r")
	}
	return l
}

// relative returns path as seen from dir, with forward slashes.
func relative(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}
