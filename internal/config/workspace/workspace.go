// Package workspace finds modules and go.work files the way the go command does.
package workspace

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// A Workspace is what a go.work file says. The zero value stands for none.
type Workspace struct {
	File    string
	Modules []string // absolute folders
}

// Find returns the workspace that is in force in the absolute folder dir.
func Find(dir string) (Workspace, error) {
	file := os.Getenv("GOWORK")
	if file == "" || file == "auto" {
		file = findUp(dir, "go.work")
	}
	if file == "" || file == "off" {
		return Workspace{}, nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return Workspace{}, err
	}
	work, err := modfile.ParseWork(file, data, nil)
	if err != nil {
		return Workspace{}, err
	}
	w := Workspace{File: file}
	for _, use := range work.Use {
		module := filepath.Clean(use.Path)
		if !filepath.IsAbs(module) {
			module = filepath.Join(filepath.Dir(file), module)
		}
		w.Modules = append(w.Modules, module)
	}
	return w, nil
}

// Module returns the root of the module that holds the absolute folder dir, or "".
func Module(dir string) string {
	if file := findUp(dir, "go.mod"); file != "" {
		return filepath.Dir(file)
	}
	return ""
}

// Nested returns the roots of the modules below dir, in lexical order.
// It passes over the folders that the pattern "./..." passes over.
func Nested(dir string) ([]string, error) {
	var modules []string
	// Unlike filepath.WalkDir, this follows dir if it is itself a symbolic link.
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && (path == "." || !os.IsPermission(err)):
			return err
		case err != nil || path == "." || path == "go.mod":
			// The go command names an unreadable folder if it is in a module.
		case entry.IsDir() && isPassedOver(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && entry.Name() == "go.mod" && !isFence(filepath.Join(dir, filepath.FromSlash(path))):
			modules = append(modules, filepath.Join(dir, filepath.Dir(filepath.FromSlash(path))))
		}
		return nil
	})
	return modules, err
}

// Folders returns dir and the readable folders below it that the pattern "./..." covers in one module.
func Folders(dir string) (folders []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil
		}
		folder := filepath.Join(dir, filepath.FromSlash(path))
		_, err = os.Stat(filepath.Join(folder, "go.mod"))
		isLeftOut := err == nil || isPassedOver(entry.Name())
		if isLeftOut && path != "." {
			return fs.SkipDir
		}
		folders = append(folders, folder)
		return nil
	})
	return folders
}

// isFence reports whether a go.mod file declares no module, and so only keeps its folder out of the one above.
func isFence(file string) bool {
	data, err := os.ReadFile(file)
	if err != nil {
		return false
	}
	parsed, err := modfile.Parse(file, data, nil)
	return err == nil && parsed.Module == nil
}

func isPassedOver(name string) bool {
	if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") {
		return true
	}
	return slices.Contains([]string{"testdata", "vendor", "node_modules"}, name)
}

// findUp returns the path of the nearest file with a name, in dir or above it, or "".
func findUp(dir, name string) string {
	for dir := range Upwards(dir) {
		file := filepath.Join(dir, name)
		if info, err := os.Stat(file); err == nil && !info.IsDir() {
			return file
		}
	}
	return ""
}

// Upwards yields the absolute folder dir, and then each of its parents.
func Upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}
