// Package plan works out which packages go vet and golangci-lint need not check.
//
// Those hosts run an analyzer on each package after its imports, and do not say what comes later.
// To check a library there repeats the work of its importers, and can give a finding that they refute.
// So the host's command line is read for recursive patterns, such as ./..., and a package that
// those lead to through an importer is left to that importer, as the command would leave it.
//
// Every doubt is settled by checking the package, which costs only time.
package plan

import (
	"context"
	"fmt"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/host/driver/golist"
)

// A Plan divides the first-party packages of a run. The zero value has every package checked.
type Plan struct {
	Imported map[string]bool // by import path: whether an importer of the package is in the run
	Key      string          // differs between runs that could check different packages
}

// Make returns the plan for a host that runs in dir with some arguments.
func Make(ctx context.Context, dir string, args []string) (p Plan) {
	patterns := slices.DeleteFunc(slices.Clone(args), func(arg string) bool {
		return !strings.HasSuffix(arg, "...") || strings.HasPrefix(arg, "-")
	})
	// A host applies a fix only if it comes from the package that it edits.
	if _, fixes := flagValue(args, "fix"); fixes || len(patterns) == 0 {
		return Plan{}
	}
	tags, _ := flagValue(args, "tags", "build-tags")
	pkgs, err := golist.Command{Dir: dir, Tags: tags}.Graph(ctx, patterns)
	if err != nil {
		return Plan{} // the host will name the cause
	}
	pkgs = slices.DeleteFunc(pkgs, func(pkg *golist.Package) bool { return !pkg.FirstParty() || pkg.Module == nil })
	p.Imported = imported(pkgs)
	p.Key = fmt.Sprintf("%q", patterns)
	for _, pkg := range pkgs {
		// The usual new package is matched and imported, and must not void the host's cache.
		if pkg.DepOnly || !p.Imported[pkg.ID] {
			p.Key += fmt.Sprintf(" %q %t %t", pkg.ID, p.Imported[pkg.ID], len(pkg.TestGoFiles) > 0)
		}
	}
	return p
}

// flagValue looks in args for a flag with one of some names.
func flagValue(args []string, names ...string) (value string, found bool) {
	for i, arg := range args {
		name, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if !strings.HasPrefix(arg, "-") || !slices.Contains(names, name) {
			continue
		}
		if !hasValue && i+1 < len(args) {
			value = args[i+1]
		}
		return value, true
	}
	return "", false
}

// imported says of each package whether another of its module, and so with its config, imports it.
func imported(pkgs []*golist.Package) map[string]bool {
	isImported, modules := make(map[string]bool), make(map[string]string)
	for _, pkg := range pkgs {
		isImported[pkg.ID], modules[pkg.ID] = false, pkg.Module.Path
	}
	for _, pkg := range pkgs {
		for _, file := range pkg.Sources() {
			for _, path := range firmImports(file) {
				if modules[path] == pkg.Module.Path {
					isImported[path] = true
				}
			}
		}
	}
	return isImported
}

// firmImports returns the imports of a file, unless a build tag could leave it out. A host may take tags from a config of its own.
func firmImports(name string) (paths []string) {
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly|parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if expr, err := constraint.Parse(comment.Text); err == nil && canBeTaggedOut(expr, false) {
				return nil
			}
		}
	}
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
		paths = append(paths, path)
	}
	return paths
}

// canBeTaggedOut reports whether a constraint negates a tag that the platform does not settle.
func canBeTaggedOut(expr constraint.Expr, isNegated bool) bool {
	switch expr := expr.(type) {
	case *constraint.NotExpr:
		return canBeTaggedOut(expr.X, !isNegated)
	case *constraint.AndExpr:
		return canBeTaggedOut(expr.X, isNegated) || canBeTaggedOut(expr.Y, isNegated)
	case *constraint.OrExpr:
		return canBeTaggedOut(expr.X, isNegated) || canBeTaggedOut(expr.Y, isNegated)
	case *constraint.TagExpr:
		namesPlatform := !config.FitsName("x_"+expr.Tag+".go", "other", "other")
		return isNegated && !namesPlatform
	}
	return true
}
