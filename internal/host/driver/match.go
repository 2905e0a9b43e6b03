package driver

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/host/driver/golist"
)

// A match is the best that a user's pattern has matched so far.
type match uint8

const (
	nothing match = iota
	dependency
	excused // an error already explains it
	firstParty
)

// noteMatches records what the queries of s matched. The go command gives the
// error of a pattern that it cannot resolve as that of a package.
func (r *run) noteMatches(s *scope, pkgs []*golist.Package) {
	for _, p := range pkgs {
		for _, q := range s.queries {
			if !slices.Contains(p.Match, q.pattern) {
				continue
			}
			found := dependency
			if p.FirstParty() {
				found = firstParty
			} else if p.Error != nil {
				found = excused
				r.fail(q.origin, errors.New(p.Error.Err))
			}
			r.matches[q.origin] = max(r.matches[q.origin], found)
		}
	}
}

// excuse records that an error explains why the queries of s matched nothing.
func (r *run) excuse(s *scope) {
	for _, q := range s.queries {
		r.matches[q.origin] = max(r.matches[q.origin], excused)
	}
}

func (r *run) reportUnmatched() {
	for _, pattern := range r.Patterns {
		switch r.matches[pattern] {
		case nothing:
			message := "matched no packages"
			if dir := strings.TrimSuffix(pattern, "/..."); !isFolderPattern(pattern) && isDir(filepath.Join(r.Dir, dir)) {
				message += "; for the folder, write ./" + pattern
			}
			r.fail(pattern, errors.New(message))
		case dependency:
			r.fail(pattern, errors.New("matched only dependencies or the standard library; run policylint in the module that holds the code"))
		}
	}
}
