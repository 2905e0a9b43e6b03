// Package procinfo reads facts about local processes.
package procinfo

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Title returns a normalised short title for a process.
func Title(id int32) (string, error) {
	raw, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", id))
	if err != nil {
		return "", err
	}
	first, _, _ := bytes.Cut(raw, []byte{0})
	return strings.ToLower(filepath.Base(string(first))), nil
}
