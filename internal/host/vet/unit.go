package vet

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/policylint/policylint/internal/host/analyzer"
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

// prepare reports whether the package that is described at path is left to another unit.
// If it is first-party, the description is rewritten so that it is not analysed for its facts alone.
func prepare(path string) (deferred bool, err error) {
	unit, err := readUnit(path)
	if err != nil {
		return false, err
	}
	versioned := unit.ModuleVersion != "" || unit.Module != nil && unit.Module.Version != ""
	if versioned || analyzer.IsStandard(unit.ImportPath, unit.Dir) {
		return false, nil
	}
	return isDeferred(path, unit), requestDiagnostics(path, unit)
}

func requestDiagnostics(path string, unit *unitchecker.Config) error {
	if !unit.VetxOnly {
		return nil
	}
	unit.VetxOnly = false
	data, err := json.Marshal(unit)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
