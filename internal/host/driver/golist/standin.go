package golist

import (
	"encoding/json"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// StandIns returns commands to try in turn when c cannot list anything, because
// of what the go.mod, go.sum, go.work or vendor folder of its modules say. Each sees
// the same source through other go.mod files, which are written to the folder tmp.
// The first takes what dependencies it can from the module cache, and the last has none.
func (c Command) StandIns(modules []string, workFile, tmp string) ([]Command, error) {
	var commands []Command
	for i, keepsRequirements := range []bool{true, false} {
		s := standIn{dir: filepath.Join(tmp, fmt.Sprint(i)), keepsRequirements: keepsRequirements}
		flags, err := s.write(modules, workFile)
		if err != nil {
			return nil, err
		}
		next := c
		next.flags = flags
		// The go command must not search the network for what go.mod does not ask for.
		next.Env = slices.Concat(c.Env, offline, []string{"GOSUMDB=off", "GOTOOLCHAIN=local"})
		commands = append(commands, next)
	}
	return commands, nil
}

var offline = []string{"GOPROXY=off", "GONOPROXY=none"}

type standIn struct {
	dir               string
	keepsRequirements bool
}

// write returns the flags that put the files in force.
func (s standIn) write(modules []string, workFile string) ([]string, error) {
	if err := os.Mkdir(s.dir, 0o777); err != nil {
		return nil, err
	}
	if workFile != "" {
		return s.writeWorkspace(modules, workFile)
	}
	goMod, err := s.goMod(modules[0])
	if err != nil {
		return nil, err
	}
	// The go command tidies this copy as it goes, and starts a go.sum beside it.
	name := filepath.Join(s.dir, "go.mod")
	return []string{"-mod=mod", "-modfile=" + name}, os.WriteFile(name, goMod, 0o666)
}

// writeWorkspace uses an overlay, since a workspace allows no -modfile.
func (s standIn) writeWorkspace(modules []string, workFile string) ([]string, error) {
	work := fmt.Appendf(nil, "go %s\n", newestLanguage())
	files := make(map[string][]byte)
	for _, module := range modules {
		if goMod, err := s.goMod(module); err == nil {
			files[filepath.Join(module, "go.mod")] = goMod
			work = fmt.Appendf(work, "use %s\n", modfile.AutoQuote(module))
		}
	}
	files[workFile] = work
	return writeOverlay(s.dir, files)
}

// writeOverlay writes files to dir, and returns the flags by which the go command sees them under their own paths.
func writeOverlay(dir string, files map[string][]byte) ([]string, error) {
	overlay := struct{ Replace map[string]string }{make(map[string]string)}
	for path, content := range files {
		overlay.Replace[path] = filepath.Join(dir, fmt.Sprint(len(overlay.Replace)))
		if err := os.WriteFile(overlay.Replace[path], content, 0o666); err != nil {
			return nil, err
		}
	}
	data, err := json.Marshal(overlay)
	if err != nil {
		return nil, err
	}
	name := filepath.Join(dir, "overlay.json")
	return []string{"-mod=readonly", "-overlay=" + name}, os.WriteFile(name, data, 0o666)
}

// goMod returns the go.mod that stands in for that of the module in a folder.
func (s standIn) goMod(module string) ([]byte, error) {
	name := filepath.Join(module, "go.mod")
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	path := modfile.ModulePath(data)
	if path == "" {
		return nil, fmt.Errorf("%s names no module", name)
	}
	file, err := modfile.Parse(name, data, nil)
	if err != nil {
		file = new(modfile.File)
	}
	language := newestLanguage()
	if file.Go != nil && !isNewer("go"+file.Go.Version) {
		language = strings.TrimPrefix(version.Lang("go"+file.Go.Version), "go")
	}
	out := fmt.Appendf(nil, "module %s\ngo %s\n", modfile.AutoQuote(path), language)
	if !s.keepsRequirements {
		return out, nil
	}

	absent := make(map[string]bool)
	for _, r := range file.Replace {
		if r.New.Version == "" && !hasModule(module, r.New.Path) {
			absent[r.Old.Path] = true
			continue
		}
		out = fmt.Appendf(out, "replace %s %s => %s %s\n", r.Old.Path, r.Old.Version, modfile.AutoQuote(r.New.Path), r.New.Version)
	}
	for _, r := range file.Require {
		if !absent[r.Mod.Path] {
			out = fmt.Appendf(out, "require %s %s\n", r.Mod.Path, r.Mod.Version)
		}
	}
	return out, nil
}

// hasModule reports whether there is a module in dir, as seen from the folder from.
func hasModule(from, dir string) bool {
	_, err := os.Stat(filepath.Join(resolve(from, dir), "go.mod"))
	return err == nil
}

func resolve(from, dir string) string {
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(from, dir)
}
