package driver

import (
	"path/filepath"

	"github.com/policylint/policylint/internal/ir"
)

// collect adds the graph's files, errors and findings to the result.
func (g *graph) collect(s *scope, batches []*batch) {
	settled := !g.diagnose(s) && s.whole()
	for _, b := range batches {
		if b.incomplete != nil {
			g.fail(b.roots[0].Path(), b.incomplete)
			settled = false
		}
	}
	files := &fileSet{
		dirs:    make(folders),
		byPath:  make(map[string]*File),
		settled: settled,
	}
	for _, n := range g.own {
		if len(n.unit.Files) > 0 { // a folder of tests has none
			files.add(n)
		}
	}

	result := g.result
	for _, b := range batches {
		for _, f := range b.result.Findings {
			result.Findings = append(result.Findings, Finding{f, files.at(f.Pos, b.roots[0]), files.dirs})
		}
		result.Inventory.Nodes = append(result.Inventory.Nodes, b.result.Inventory.Nodes...)
		result.Inventory.Candidates = append(result.Inventory.Candidates, b.result.Inventory.Candidates...)
		result.Inventory.Edges = append(result.Inventory.Edges, b.result.Inventory.Edges...)
		result.Inventory.Routes = append(result.Inventory.Routes, b.result.Inventory.Routes...)
		for _, root := range b.roots {
			result.Programs = append(result.Programs, Program{root.Path(), root.Name == "main", root.config, b.result.Outline, b.result.Symbols})
		}
	}
	g.noteExtent(s)
	for _, file := range files.byPath {
		result.Files = append(result.Files, file)
	}
	for path, dir := range files.dirs {
		if key := path + " " + dir; !g.counted[key] { // by another platform or scope
			g.counted[key] = true
			result.Packages++
		}
		if _, taken := result.dirs[path]; !taken {
			result.dirs[path] = dir
		}
	}
}

// A fileSet holds the files of one scope.
type fileSet struct {
	dirs    folders
	byPath  map[string]*File
	settled bool
}

func (s *fileSet) add(n *node) {
	s.dirs[n.Path()] = n.Dir
	own := make(map[string]*File) // a test variant repeats the files of its package
	for _, f := range n.unit.Files {
		own[f.Name] = &File{Path: filepath.Join(n.Dir, f.Name), Test: f.Test, Generated: f.Generated, Config: n.config, Settled: s.settled}
		s.byPath[own[f.Name].Path] = own[f.Name]
	}
	for _, problem := range n.problems {
		if file := own[problem.File]; file != nil {
			file.Problems = append(file.Problems, problem.Message)
		}
	}
	for _, gap := range n.gaps {
		if file := own[gap.File]; file != nil {
			file.Gaps = append(file.Gaps, gap)
		}
	}
	for _, ignore := range n.unit.Ignores {
		if file := own[ignore.Pos.File]; file != nil {
			file.Ignores = append(file.Ignores, ignore)
		}
	}
	for _, bad := range n.unit.BadDirectives {
		if file := own[bad.Pos.File]; file != nil {
			file.BadDirectives = append(file.BadDirectives, bad)
		}
	}
}

// at returns the file of a position in the program of root. One that is not
// among the sources was written by cgo.
func (s *fileSet) at(pos ir.Position, root *node) *File {
	path := s.dirs.path(pos)
	if file, ok := s.byPath[path]; ok {
		return file
	}
	return &File{Path: path, Config: root.config}
}
