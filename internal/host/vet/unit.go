package vet

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/policylint/policylint/internal/host/analyzer"
	"golang.org/x/tools/go/analysis/unitchecker"
)

// isUnit reports whether arg names the description of a package, and not,
// say, a folder or a baseline whose name happens to end alike.
func isUnit(arg string) bool {
	if !strings.HasSuffix(arg, ".cfg") {
		return false
	}
	unit, err := readUnit(arg)
	return err == nil && len(unit.GoFiles) > 0
}

func readUnit(path string) (*unitchecker.Config, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	unit := new(unitchecker.Config)
	if err := json.Unmarshal(data, unit); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return unit, nil
}

// requestDiagnostics rewrites the description at path, unless it is that of a versioned
// dependency or of the standard library, so that the package is not analysed for its facts alone.
func requestDiagnostics(path string) error {
	unit, err := readUnit(path)
	if err != nil {
		return err
	}
	versioned := unit.ModuleVersion != "" || unit.Module != nil && unit.Module.Version != ""
	if !unit.VetxOnly || versioned || analyzer.IsStandard(unit.ImportPath, unit.Dir) {
		return nil
	}
	unit.VetxOnly = false
	data, err := json.Marshal(unit)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
