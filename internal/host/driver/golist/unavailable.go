package golist

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// An Unavailable is a version of a module whose go.mod cannot be had. Where the go command needs the whole
// module graph, as it does in a workspace or before Go 1.17, one of these keeps it from loading any dependency.
type Unavailable struct {
	Path, Version string
	Message       string // says why

	blocked []string // patterns that cannot be listed because of it
}

// Holds reports whether an import path lies under that of the module.
func (u *Unavailable) Holds(path string) bool { return strings.HasPrefix(path+"/", u.Path+"/") }

// Obstacle returns the module that made a listing of patterns fail, or miss the packages of other modules, or nil.
func Obstacle(patterns []string, pkgs []*Package, failure error) *Unavailable {
	if failure != nil {
		return unavailableIn(failure.Error(), patterns)
	}
	for _, p := range pkgs {
		if !p.Missing() {
			continue
		}
		if u := unavailableIn(p.Error.Err, []string{p.Path()}); u != nil && !u.Holds(p.Path()) {
			return u
		}
	}
	return nil
}

// moduleError matches what the go command says of a module, after the chain of those that require it.
var moduleError = regexp.MustCompile(`(?ms)^(?:go: )?((?:\S+ requires\n\t)*(\S+)@(v[^\s:/]+)(?: \(replaced by [^\n]*?\))?: .*)`)

func unavailableIn(message string, blocked []string) *Unavailable {
	m := moduleError.FindStringSubmatch(message)
	if m == nil || strings.Contains(message, "missing go.sum entry") {
		return nil // with a missing entry, the fault is go.sum's
	}
	return &Unavailable{Path: m[2], Version: m[3], Message: strings.TrimSpace(m[1]), blocked: blocked}
}

// Without returns a command for which a module is empty, and so are any others that then block the same packages.
// It reads a copy of file, the go.work or else the go.mod, which is written to the folder tmp.
// All other dependencies are fetched and verified as before.
func (c Command) Without(ctx context.Context, u *Unavailable, file, tmp string) (Command, error) {
	for u != nil {
		if slices.ContainsFunc(c.Emptied, func(known *Unavailable) bool { return known.Path == u.Path && known.Version == u.Version }) {
			return c, fmt.Errorf("replacing %s@%s has no effect", u.Path, u.Version)
		}
		c.Emptied = append(slices.Clip(c.Emptied), u)
		if err := c.useCopy(file, filepath.Join(tmp, "emptied")); err != nil {
			return c, err
		}
		u = c.nextObstacle(ctx, u.blocked)
	}
	return c, nil
}

// nextObstacle looks in the module cache only. The go command names one module at a time,
// but has already asked for every go.mod, and a network that is down should not be waited for again.
func (c Command) nextObstacle(ctx context.Context, patterns []string) *Unavailable {
	c.Env = slices.Concat(c.Env, offline)
	pkgs, err := c.list(ctx, "ImportPath,Error,GoFiles,CgoFiles", patterns)
	u := Obstacle(patterns, pkgs, err)
	if u != nil {
		u.Message = strings.Replace(u.Message, "module lookup disabled by GOPROXY=off", "its go.mod cannot be had", 1)
	}
	return u
}

// useCopy makes c read a copy, in dir, of a go.mod or go.work, which replaces the emptied modules.
func (c *Command) useCopy(file, dir string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	if filepath.Base(file) == "go.mod" {
		mod, err := modfile.Parse(file, data, nil)
		if err != nil {
			return err
		}
		if err := c.writeEmptied(dir, mod.AddReplace); err != nil {
			return err
		}
		mod.Cleanup()
		c.flags, err = writeOverlay(dir, map[string][]byte{file: modfile.Format(mod.Syntax)})
		return err
	}

	// An overlay would not keep the go command from adding to the user's go.work.sum.
	work, err := movableWork(file, data)
	if err != nil {
		return err
	}
	if err := c.writeEmptied(dir, work.AddReplace); err != nil {
		return err
	}
	work.Cleanup()
	name := filepath.Join(dir, "go.work")
	c.Env, c.flags = append(slices.Clip(c.Env), "GOWORK="+name), []string{"-mod=readonly"}
	sums, _ := os.ReadFile(file + ".sum") // a workspace need not have one
	return errors.Join(os.WriteFile(name, modfile.Format(work.Syntax), 0o666), os.WriteFile(name+".sum", sums, 0o666))
}

// writeEmptied writes an empty module under dir for each that is emptied, and puts it in that one's place.
func (c *Command) writeEmptied(dir string, replace func(oldPath, oldVersion, newPath, newVersion string) error) error {
	for i, u := range c.Emptied {
		empty := filepath.Join(dir, fmt.Sprint("module", i))
		if err := os.MkdirAll(empty, 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(empty, "go.mod"), fmt.Appendf(nil, "module %s\n", modfile.AutoQuote(u.Path)), 0o666); err != nil {
			return err
		}
		if err := replace(u.Path, u.Version, empty, ""); err != nil {
			return err
		}
	}
	return nil
}

// movableWork parses a go.work, and makes the folders that it names absolute.
func movableWork(file string, data []byte) (*modfile.WorkFile, error) {
	work, err := modfile.ParseWork(file, data, nil)
	if err != nil {
		return nil, err
	}
	makeAbsolute := func(line *modfile.Line, dir string) {
		line.Token[len(line.Token)-1] = modfile.AutoQuote(resolve(filepath.Dir(file), dir))
	}
	for _, use := range work.Use {
		makeAbsolute(use.Syntax, use.Path)
	}
	for _, r := range work.Replace {
		if r.New.Version == "" {
			makeAbsolute(r.Syntax, r.New.Path)
		}
	}
	return work, nil
}
