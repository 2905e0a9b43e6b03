package vet

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/policylint/policylint/internal/host/plan"
	"github.com/policylint/policylint/internal/text/textfile"
)

// makePlan returns the plan for the go command that started this process.
// The protocol does not pass its arguments on, so a system without /proc gets the empty plan.
func makePlan() plan.Plan {
	parent := fmt.Sprintf("/proc/%d/", os.Getppid())
	line, _ := os.ReadFile(parent + "cmdline")
	dir, err := os.Readlink(parent + "cwd")
	args := strings.Split(string(line), "\x00")
	if err != nil || !slices.Contains(args, "vet") {
		return plan.Plan{}
	}
	return plan.Make(context.Background(), dir, args)
}

// isDeferred reports whether another unit of the run reports the findings of the one that is described at path.
func isDeferred(path string, unit *unitchecker.Config) bool {
	imported, isPlanned := sharedPlan(path).Imported[unit.ImportPath]
	// A package that only tests need is vetted a second time, for their sake.
	return imported || isPlanned && unit.VetxOnly
}

// sharedPlan keeps the plan in the go command's work folder, which has a subfolder for each unit and lasts for one run.
func sharedPlan(unitPath string) (p plan.Plan) {
	work := filepath.Dir(filepath.Dir(unitPath))
	if !strings.HasPrefix(filepath.Base(work), "go-build") {
		return plan.Plan{}
	}
	path := filepath.Join(work, "policylint-plan.json")
	if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &p) == nil {
		return p
	}
	p = makePlan()
	if data, err := json.Marshal(p); err == nil {
		_ = textfile.Replace(path, data) // otherwise the next unit makes it again
	}
	return p
}
