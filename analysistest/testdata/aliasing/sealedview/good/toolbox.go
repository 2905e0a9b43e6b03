package toolbox

import (
	"fmt"
	"io"

	"example.com/corpus/aliasing/sealedview/good/guard"
)

type Tool interface {
	Use(g *guard.Guard, out io.Writer) error
}

func UseAll(zones string, out io.Writer, tools ...Tool) error {
	g := guard.Parse(zones)
	for i, t := range tools {
		if err := t.Use(g, out); err != nil {
			return fmt.Errorf("tool %d: %w", i, err)
		}
		fmt.Fprintf(out, "tool %d: %d refusals\n", i, g.ResetCounter())
	}
	return nil
}
