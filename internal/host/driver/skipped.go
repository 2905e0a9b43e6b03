package driver

import (
	"bytes"
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/config/workspace"
)

// A Skipped is a Go file that the build leaves out.
type Skipped struct {
	Path     string // absolute
	Reason   SkipReason
	Tags     []string // for ByTag: those that its constraint names
	GOOS     string   // for ByPlatform: that of the build, if one for Linux would have the file
	NeedsCgo bool     // for ByCgo: it is off; otherwise the file is for builds without it
}

// A SkipReason says what leaves a file out.
type SkipReason string

const (
	ByTag      SkipReason = "tag"
	ByPlatform SkipReason = "platform"
	ByCgo      SkipReason = "cgo"
)

// findSkipped finds the files that would silently drop out of the analysis. Most confinement code is built for
// Linux alone, and some of it needs cgo or a tag. It reads the folders itself, since the
// go command does not list a package of which every file is left out.
func (g *graph) findSkipped(s *scope) {
	var dirs []string
	present := make(map[string]bool)
	for _, n := range g.own {
		dirs = append(dirs, n.Dir)
		for _, path := range n.Sources() {
			present[path] = true
		}
	}
	for _, pattern := range s.patterns() {
		if tree, ok := strings.CutSuffix(pattern, "/..."); ok && build.IsLocalImport(tree) {
			dirs = append(dirs, workspace.Folders(filepath.Join(s.dir, tree))...)
		}
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		entries, _ := os.ReadDir(dir) // the go command names a folder that cannot be read
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if present[path] || !isSource(entry.Name()) {
				continue
			}
			if skipped := g.whySkipped(path); skipped.Reason != "" {
				g.result.Skipped = append(g.result.Skipped, skipped)
			}
		}
	}
}

func isSource(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !strings.ContainsAny(name[:1], "._")
}

// whySkipped gives no reason for a file that no build has, such as a generator behind the tag "ignore".
func (g *graph) whySkipped(path string) Skipped {
	src, err := os.ReadFile(path)
	if err != nil {
		return Skipped{}
	}
	file, _ := parser.ParseFile(token.NewFileSet(), path, src, parser.ImportsOnly|parser.ParseComments|parser.SkipObjectResolution)
	own := ownTags(file)
	if slices.Contains(own, "ignore") {
		return Skipped{}
	}
	given := strings.FieldsFunc(g.cmd.Tags, func(r rune) bool { return r == ',' || r == ' ' })
	fits := func(goos string, cgo bool, tags []string) bool {
		ctx := build.Default
		ctx.GOOS, ctx.GOARCH, ctx.CgoEnabled, ctx.BuildTags = goos, g.target.GOARCH, cgo, tags
		ctx.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(src)), nil }
		ok, _ := ctx.MatchFile(filepath.Split(path))
		return ok
	}
	goos, hasCgo := g.target.GOOS, g.target.CGO_ENABLED == "1"
	usesCgo := slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
	switch {
	case fits(goos, hasCgo, given) && (hasCgo || !usesCgo):
		return Skipped{} // go.mod ignores its folder
	case fits(goos, !hasCgo, given) || fits(goos, hasCgo, given):
		return Skipped{Path: path, Reason: ByCgo, NeedsCgo: !hasCgo}
	}
	for _, tags := range append([][]string{nil, own}, slices.Collect(slices.Chunk(own, 1))...) {
		if fits(goos, true, tags) || fits(goos, false, tags) {
			return Skipped{Path: path, Reason: ByTag, Tags: own}
		}
	}
	if fits("linux", true, given) {
		return Skipped{Path: path, Reason: ByPlatform, GOOS: goos}
	}
	return Skipped{Path: path, Reason: ByPlatform}
}

// ownTags returns the tags in the constraint of a file that the go command does not set by itself.
func ownTags(file *ast.File) (tags []string) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			expr, err := constraint.Parse(comment.Text)
			if err != nil || comment.Pos() > file.Package {
				continue
			}
			expr.Eval(func(tag string) bool { // it visits every tag
				isPlatform := tag == "unix" || !config.FitsName("x_"+tag+".go", "other", "other") && !strings.Contains(tag, "_")
				if !isPlatform && tag != "cgo" && !slices.Contains(tags, tag) {
					tags = append(tags, tag)
				}
				return true
			})
		}
	}
	return tags
}
