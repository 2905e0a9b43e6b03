package driver

import (
	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/host/analyzer"
)

// A Member is a lowered package of a program. Programs that share a package share its Member.
type Member struct {
	Dir    string // absolute
	Unit   *analyzer.Unit
	Config *config.Config
}

// divert hands the program of each root to the request's Divert function.
func (g *graph) divert(roots []*node) {
	members := make(map[*node]*Member, len(g.own))
	for _, n := range g.own {
		members[n] = &Member{n.Dir, n.unit, n.config}
	}
	for _, root := range roots {
		var program []*Member
		for _, n := range g.members(root) {
			program = append(program, members[n])
		}
		g.Divert(program)
	}
}
