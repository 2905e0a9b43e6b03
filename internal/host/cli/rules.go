package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/policylint/policylint/internal/rule"
)

func listRules(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, r := range rule.All() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", r.ID, r.Pass, strings.ReplaceAll(r.Summary(), "`", ""))
	}
	return table.Flush()
}

func explain(w io.Writer, id string) error {
	r, err := rule.Lookup(id)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, r.Page())
	return err
}
