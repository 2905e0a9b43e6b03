// Package driver loads and analyses packages for the command.
//
// It gives the findings that the analyzers give under go vet, at a fraction of
// the cost. It lowers only the first-party packages that are not in its cache,
// and links only at the roots of the import graph.
package driver

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/host/driver/golist"
	"github.com/policylint/policylint/internal/roles/reviewed"
)

// A Request says what to analyse.
type Request struct {
	Dir       string            // the working directory; empty means that of the process
	Patterns  []string          // empty means "./..."
	Tags      string            // empty means those of the config
	Platforms []config.Platform // empty means those of the config, or else that of the environment
	Inventory *reviewed.File    // nil means that of the config
	Tests     bool
	Strict    bool           // be strict even if the config is not
	Config    *config.Config // nil means the file that governs each module
	Env       []string       // added to the environment of the go command
	CacheDir  string         // empty means no cache; see DefaultCacheDir

	// Progress, if not nil, is told how far a stage has come. Calls do not overlap.
	Progress func(stage string, done, total int)

	// Divert, if not nil, is given each program in the order of linking, and no rule is run.
	Divert func(program []*Member)
}

// Run analyses the packages of a request. Whatever it cannot load or finish is
// in the result's Errors; its own error means that there is no result at all.
func Run(ctx context.Context, req Request) (*Result, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, fmt.Errorf("the go command is needed to load packages: %w", err)
	}
	var err error
	if req.Dir, err = filepath.Abs(req.Dir); err != nil {
		return nil, err
	}
	if len(req.Patterns) == 0 {
		req.Patterns = []string{"./..."}
	}
	r := &run{
		Request: req,
		cache:   openStore(req.CacheDir),
		configs: make(map[string]*config.Config),
		causes:  make(map[string]*cause),
		matches: make(map[string]match),
		counted: make(map[string]bool),
		result:  &Result{dirs: make(folders), extent: extent{intact: make(map[string]bool)}},
	}
	defer r.cache.close()

	for _, s := range r.scopes() {
		commands, err := r.commands(s)
		if err != nil {
			return nil, err
		}
		for _, cmd := range commands {
			if err := r.analyse(ctx, s, cmd); err != nil {
				return nil, err
			}
		}
	}
	r.reportCauses()
	r.reportUnmatched()
	r.result.finish()
	return r.result, nil
}

// A run is the state of one call of Run.
type run struct {
	Request
	cache   *store
	configs map[string]*config.Config // by module folder
	matches map[string]match          // by the user's pattern
	causes  map[string]*cause         // by package, or by the message for a missing one
	counted map[string]bool           // the packages, by import path and folder
	result  *Result
}

// commands returns the go command for each platform of a scope.
func (r *run) commands(s *scope) (commands []golist.Command, err error) {
	c, err := r.configOf(s.dir)
	if err != nil {
		return nil, err
	}
	var tags []string
	for _, tag := range c.Tags {
		tags = append(tags, string(tag))
	}
	cmd := golist.Command{Dir: s.dir, Env: slices.Concat(r.Env, s.env), Tags: cmp.Or(r.Tags, strings.Join(tags, ",")), Tests: r.Tests}
	platforms := r.Platforms
	if len(platforms) == 0 {
		platforms = c.Platforms
	}
	if len(platforms) == 0 {
		return []golist.Command{cmd}, nil
	}
	for _, platform := range platforms {
		goos, goarch := platform.Split()
		cross := cmd
		cross.Env = slices.Concat(cmd.Env, []string{"GOOS=" + goos, "GOARCH=" + goarch})
		commands = append(commands, cross)
	}
	return commands, nil
}

// configOf returns the config of the module or workspace in a folder.
func (r *run) configOf(dir string) (c *config.Config, err error) {
	if c = r.configs[dir]; c != nil {
		return c, nil
	}
	if c = r.Config; c == nil {
		if c, err = config.Discover(dir); err != nil {
			return nil, err
		}
	}
	if r.Inventory != nil {
		c = c.WithInventory(r.Inventory)
	}
	r.configs[dir] = c
	_, err = c.Reviewed()
	return c, err
}

// analyse adds the packages of one module or workspace, as cmd lists them, to the result.
func (r *run) analyse(ctx context.Context, s *scope, cmd golist.Command) error {
	g := &graph{run: r, cmd: cmd}
	tmp, err := os.MkdirTemp("", "policylint")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tmp)
	if err := g.load(ctx, s, tmp); err != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		r.fail(r.relative(s.dir), err)
		r.excuse(s)
		return nil
	}
	if err := g.configure(); err != nil {
		return err
	}
	roots := g.roots()
	batches := g.batches(roots)
	if r.Divert != nil {
		g.divert(roots)
	} else if err := g.check(ctx, batches); err != nil {
		return err
	}
	g.collect(s, batches)
	return nil
}

// fail records that something was not analysed.
func (r *run) fail(what string, err error) {
	r.result.Errors = append(r.result.Errors, r.errorOf(what, err.Error()))
}

// errorOf makes the paths in a message relative.
func (r *run) errorOf(what, message string) Error {
	dir := r.Dir + string(filepath.Separator)
	message = strings.NewReplacer(" "+dir, " ", "\n"+dir, "\n").Replace(message)
	return Error{what, strings.TrimPrefix(message, dir)}
}

func (r *run) relative(path string) string {
	if rel, err := filepath.Rel(r.Dir, path); err == nil {
		return filepath.ToSlash(rel)
	}
	return path
}

// stage announces a stage of total steps, and returns a function to call after each.
func (r *run) stage(name string, total int) (step func()) {
	if r.Progress == nil {
		return func() {}
	}
	r.Progress(name, 0, total)
	var mu sync.Mutex
	done := 0
	return func() {
		mu.Lock()
		defer mu.Unlock()
		done++
		r.Progress(name, done, total)
	}
}
