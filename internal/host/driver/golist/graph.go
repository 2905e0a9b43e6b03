package golist

import (
	"context"
	"slices"
	"strings"
)

const graphFields = "ImportPath,Name,Dir,ForTest,Standard,DepOnly,Match,Module,Error,GoFiles,CgoFiles,HFiles,Imports,ImportMap," +
	"TestGoFiles,CgoCFLAGS,CgoCPPFLAGS,CgoPkgConfig"

// Graph returns the packages that match patterns and all that they import,
// each after its imports.
func (c Command) Graph(ctx context.Context, patterns []string) ([]*Package, error) {
	flags := []string{"-deps"}
	if c.Tests {
		flags = append(flags, "-test")
	}
	listed, err := c.list(ctx, graphFields, patterns, flags...)
	if err != nil {
		return nil, err
	}
	s := sorter{byID: byID(listed), state: make(map[*Package]visit)}
	for _, p := range listed {
		if isTestMain := c.Tests && p.Name == "main" && strings.HasSuffix(p.ID, ".test"); !isTestMain {
			s.add(p)
		}
	}
	return s.sorted, nil
}

func byID(pkgs []*Package) map[string]*Package {
	index := make(map[string]*Package, len(pkgs))
	for _, p := range pkgs {
		index[p.ID] = p
	}
	return index
}

type visit uint8

const (
	unvisited visit = iota
	visiting
	visited
)

// A sorter resolves imports and puts packages in dependency order.
type sorter struct {
	byID   map[string]*Package
	state  map[*Package]visit
	stack  []string
	sorted []*Package
}

func (s *sorter) add(p *Package) {
	if s.state[p] != unvisited {
		return
	}
	s.state[p] = visiting
	s.stack = append(s.stack, p.ID)
	ids := p.ImportIDs
	if len(p.CgoFiles) > 0 && !p.Standard {
		ids = append(ids, "runtime/cgo", "syscall", "unsafe") // imported by what cgo writes
	}
	for _, id := range ids {
		switch imported := s.byID[id]; {
		case imported == nil: // "C"
		case s.state[imported] == visiting:
			cycle := append(slices.Clone(s.stack[slices.Index(s.stack, id):]), id)
			p.Error = &Error{Err: "import cycle: " + strings.Join(cycle, " imports ")}
		default:
			s.add(imported)
			p.Imports = append(p.Imports, imported)
		}
	}
	s.stack = s.stack[:len(s.stack)-1]
	s.state[p] = visited
	s.sorted = append(s.sorted, p)
}
