// Package golist asks the go command about packages, without ever compiling one.
//
// It stands in for go/packages, which cannot ask whether export data exists
// without building it, run cgo without compiling C, or tell which pattern
// matched nothing.
package golist

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Command is the go command as run for one module or workspace.
type Command struct {
	Dir   string
	Env   []string // added to the environment
	Tags  string
	Tests bool // list test variants too

	Emptied []*Unavailable // see Without

	flags []string // of a stand-in
}

// A Target holds the settings of the go command that change what source code means.
type Target struct {
	GOVERSION, GOOS, GOARCH, GOFLAGS, GOEXPERIMENT string
	CGO_ENABLED, CGO_CFLAGS, CGO_CPPFLAGS, CC      string
	PKG_CONFIG, GOTOOLDIR                          string
}

// Target returns the settings in force.
func (c Command) Target(ctx context.Context) (t Target, err error) {
	out, err := c.exec(ctx, "go", "env", "-json",
		"GOVERSION", "GOOS", "GOARCH", "GOFLAGS", "GOEXPERIMENT", "CGO_ENABLED", "CGO_CFLAGS", "CGO_CPPFLAGS", "CC", "PKG_CONFIG", "GOTOOLDIR")
	if err != nil {
		return t, err
	}
	return t, json.Unmarshal(out, &t)
}

// Exports returns, by import path, the files in which the build cache already
// has export data for the given packages and their dependencies.
func (c Command) Exports(ctx context.Context, paths []string) (map[string]string, error) {
	// With -n the go command looks each package up, and only prints how it would build the rest.
	pkgs, err := c.list(ctx, "ImportPath,Export", paths, "-deps", "-export", "-n")
	files := make(map[string]string)
	for _, p := range pkgs {
		if p.Export != "" {
			files[p.ID] = p.Export
		}
	}
	return files, err
}

func (c Command) list(ctx context.Context, fields string, patterns []string, flags ...string) ([]*Package, error) {
	// A profile would make the go command list each dependency once for each main package.
	args := append([]string{"list", "-e", "-pgo=off", "-buildvcs=false", "-json=" + fields}, flags...)
	if c.Tags != "" {
		args = append(args, "-tags="+c.Tags)
	}
	out, err := c.exec(ctx, "go", slices.Concat(args, c.flags, []string{"--"}, patterns)...)
	if err != nil {
		return nil, err
	}
	var pkgs []*Package
	for d := json.NewDecoder(bytes.NewReader(out)); d.More(); {
		p := new(Package)
		if err := d.Decode(p); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		pkgs = append(pkgs, p)
	}
	return pkgs, nil
}

func (c Command) exec(ctx context.Context, program string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = c.Dir
	// The go command keeps most of what it allocates, so collecting less often saves a sixth of its time. The user's setting comes later, and wins.
	cmd.Env = slices.Concat([]string{"GOGC=400"}, cmd.Environ(), c.Env)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return nil, errors.New(strings.TrimSpace(string(exit.Stderr)))
	} else if err != nil {
		return nil, fmt.Errorf("%s %s: %w", filepath.Base(program), args[0], err)
	}
	return out, nil
}
