package valueflow_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

func argument(call *program.Value, i int) valueflow.Ref { return valueflow.Ref{Value: call.Args[i]} }

func TestOrigins(t *testing.T) {
	f := programtest.Link(t, "./testdata/origins")
	g := valueflow.New(f.Program)
	f.Expect(t, "from", func(probe *program.Value) string {
		var names []string
		for _, origin := range g.Origins(argument(probe, 0)) {
			// A parameter stands for whatever callers out of sight may pass.
			if site := origin.Site(); site.Op != ir.Param {
				name, ok := strings.CutPrefix(f.Want(site.Pos()), "origin ")
				if !ok {
					name = fmt.Sprint("line ", site.Pos().Line)
				}
				names = append(names, name)
			}
		}
		return programtest.List(names)
	})
}

func TestTexts(t *testing.T) {
	f := programtest.Link(t, "./testdata/texts")
	g := valueflow.New(f.Program)
	readable := func(texts []string) string { return valueflow.Readable(programtest.List(texts)) }
	f.Expect(t, "text", func(probe *program.Value) string { return readable(g.Texts(argument(probe, 0))) })
	f.Expect(t, "constantWords", func(probe *program.Value) string {
		return programtest.List(strings.Fields(valueflow.Constant(strings.Join(g.Words(argument(probe, 0)), " "))))
	})
	f.Expect(t, "equal", func(probe *program.Value) string {
		return fmt.Sprint(slices.Equal(g.Texts(argument(probe, 0)), g.Texts(argument(probe, 1))))
	})
}
