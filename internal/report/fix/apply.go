package fix

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/format"
	"slices"
)

// Apply returns source with the edits made. Several fixes may ask for the same
// edit, such as an import, which is then made once. A file that was formatted
// stays so; any other keeps its spacing and line ends.
func Apply(source []byte, edits []Edit) ([]byte, error) {
	edits = slices.Clone(edits)
	// By text, an import sorts before the parenthesis that closes its new block.
	slices.SortFunc(edits, func(a, b Edit) int {
		return cmp.Or(a.Start-b.Start, a.End-b.End, cmp.Compare(a.Text, b.Text))
	})
	var result []byte
	done := 0
	for _, edit := range slices.Compact(edits) {
		if edit.Start < done {
			return nil, errors.New("two fixes change the same code")
		}
		result = append(append(result, source[done:edit.Start]...), edit.Text...)
		done = edit.End
	}
	result = append(result, source[done:]...)

	formatted, err := format.Source(result)
	if err != nil {
		return nil, fmt.Errorf("the fixed code does not parse: %w", err)
	}
	if before, _ := format.Source(source); bytes.Equal(before, source) {
		return formatted, nil
	}
	return result, nil
}
