package driver

import (
	"errors"
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/config/workspace"
)

// A scope is what one go command can see: a module, or the modules of a workspace.
type scope struct {
	dir      string
	env      []string
	workFile string // empty for a single module
	modules  []string
	excluded []string // the folders of the nested modules that the config leaves out, here or in another scope
	queries  []query
}

// A query is the part of a user's pattern that falls in one scope.
type query struct {
	pattern string // for the go command in the scope's folder
	origin  string // what the user typed
}

func (s *scope) patterns() []string {
	patterns := make([]string, len(s.queries))
	for i, q := range s.queries {
		patterns[i] = q.pattern
	}
	return patterns
}

// whole reports whether the queries cover every package of the scope that is wanted.
func (s *scope) whole() bool {
	patterns := s.patterns()
	return !slices.ContainsFunc(s.modules, func(module string) bool {
		return !slices.Contains(s.excluded, module) && !slices.Contains(patterns, localPattern(s.dir, filepath.Join(module, "...")))
	})
}

// scopes divides the patterns among modules. Unlike the go command, it lets a
// folder pattern reach into nested modules, and start outside any module.
func (r *run) scopes() []*scope {
	var set scopeSet
	for _, pattern := range r.Patterns {
		if err := r.addPattern(&set, pattern); err != nil {
			r.fail(pattern, err)
			r.matches[pattern] = excused
		}
	}
	for _, s := range set {
		for _, dir := range r.result.Excluded {
			s.excluded = append(s.excluded, filepath.Join(r.Dir, dir))
		}
	}
	return set
}

type scopeSet []*scope

func (r *run) addPattern(set *scopeSet, pattern string) error {
	path := pattern
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Dir, pattern)
	}
	if strings.HasSuffix(pattern, ".go") && !isDir(path) {
		// A file alone is seldom a whole package, so it stands for its own.
		if _, err := os.Stat(path); err != nil {
			return errors.New("no such file")
		}
		path = filepath.Dir(path)
	} else if !isFolderPattern(pattern) {
		s, err := set.of(r.Dir)
		if err == nil {
			s.queries = append(s.queries, query{pattern, pattern})
		}
		return err
	}

	dir := path
	for strings.Contains(dir, "...") {
		dir = filepath.Dir(dir)
	}
	if !isDir(dir) {
		return errors.New("no such folder")
	}
	var paths []string
	if workspace.Module(dir) != "" {
		paths = append(paths, path)
	}
	if path == filepath.Join(dir, "...") {
		r.result.extent.trees = append(r.result.extent.trees, dir)
		nested, err := workspace.Nested(dir)
		if err != nil {
			return err
		}
		for _, module := range nested {
			if r.excludes(dir, module) {
				r.result.Excluded = append(r.result.Excluded, r.relative(module))
				r.matches[pattern] = excused
			} else {
				paths = append(paths, filepath.Join(module, "..."))
			}
		}
	}
	if len(paths) == 0 && r.matches[pattern] != excused {
		return errors.New("matched no packages: there is no go.mod in this folder, above it or below it")
	}
	for _, path := range paths {
		s, err := set.of(path)
		if err != nil {
			return err
		}
		s.queries = append(s.queries, query{localPattern(s.dir, path), pattern})
	}
	return nil
}

// excludes reports whether the config of dir leaves out a module below it.
// An error in that config is reported with the packages that it governs.
func (r *run) excludes(dir, module string) bool {
	c := r.Config
	if c == nil {
		c, _ = config.Discover(dir)
	}
	return c != nil && c.Excluded(filepath.Join(module, "go.mod"))
}

// of returns the scope that holds path.
func (set *scopeSet) of(path string) (*scope, error) {
	work, err := workspace.Find(path)
	if err != nil {
		return nil, err
	}
	var s *scope
	switch module := workspace.Module(path); {
	case work.File != "" && (module == "" || slices.Contains(work.Modules, module)):
		s = &scope{dir: filepath.Dir(work.File), workFile: work.File, modules: work.Modules}
	case module != "":
		s = &scope{dir: module, env: []string{"GOWORK=off"}, modules: []string{module}}
	default:
		return nil, errors.New("an import path needs a module, and there is no go.mod in this folder or above it")
	}
	for _, known := range *set {
		if known.dir == s.dir && slices.Equal(known.env, s.env) {
			return known, nil
		}
	}
	*set = append(*set, s)
	return s, nil
}

// localPattern spells path as the go command in dir prints it back.
func localPattern(dir, path string) string {
	rel, err := filepath.Rel(dir, path)
	if err != nil {
		return path
	}
	if rel = filepath.ToSlash(rel); build.IsLocalImport(rel) {
		return rel
	}
	return "./" + rel
}

func isFolderPattern(pattern string) bool {
	return build.IsLocalImport(filepath.ToSlash(pattern)) || filepath.IsAbs(pattern)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
