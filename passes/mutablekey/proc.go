package mutablekey

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// procPath matches a text of package valueflow, and captures the process and the file.
var procPath = regexp.MustCompile(`^/proc/(self|thread-self|[^/]*‹[^/]*)/(?:task/[^/]*/)?([a-z]+)`)

// What the files of a process hold, by proc(5).
var (
	procFiles = map[string]valueflow.Label{
		"cwd": isCwd, "root": isCwd, "environ": isEnv, "comm": isName, "cmdline": isName,
		"stat": isPID | isName | isStartTime, "status": isPID | isName,
	}
	statusLines = map[string]valueflow.Label{
		"Name": isName, "Pid": isPID, "PPid": isPID, "Tgid": isPID, "NSpid": isPID, "NStgid": isPID,
		"Uid": 0, "Gid": 0, "Groups": 0, "State": 0, "Seccomp": 0, "NoNewPrivs": 0, "CapEff": 0,
	}
)

// In stat, the ids come before this column, whether it is counted from the start or from the end of the name.
const firstStatCounter = 6

// inProcFile returns the labels of all that the file at a path may hold.
func (t *tracer) inProcFile(path valueflow.Ref) (label valueflow.Label) {
	for _, text := range t.Texts(path) {
		if m := procPath.FindStringSubmatch(text); m != nil {
			label |= procFiles[m[2]]
			if t.isRacy(m[1], m[2]) {
				label |= isPID
			}
		}
	}
	return label
}

// The folders of /proc whose entries are named by numbers, and the patterns that match those entries.
var (
	processFolder    = regexp.MustCompile(`^/proc(/?|/[*\[].*|/[^/]+/task/?)$`)
	descriptorFolder = regexp.MustCompile(`^/proc/[^/]*‹[^/]*/fd/?$`)
)

// listedInProc returns the label of the names in the folder that a step lists.
func (t *tracer) listedInProc(s *valueflow.Step) valueflow.Label {
	row := t.Row(s.Site(), s.Frame, model.ListFolder)
	if row == nil {
		return 0
	}
	switch folders := t.Texts(s.With(s.Site().Operand(row.Subject))); {
	case slices.ContainsFunc(folders, processFolder.MatchString):
		return isPID
	case slices.ContainsFunc(folders, descriptorFolder.MatchString):
		return isFD
	}
	return 0
}

// spellsProcPath reports whether a step formats a number into a path under /proc.
func (t *tracer) spellsProcPath(s *valueflow.Step) bool {
	row := t.Row(s.Value, nil, model.Format)
	return row != nil && procPrefix.MatchString(s.Value.Operand(row.Subject).Text())
}

// isRacy reports whether a file counts as an identity that is looked up by pid.
func (t *tracer) isRacy(process, file string) bool {
	if !t.Strict || isSelf(process) {
		return false
	}
	return file != "mem" && file != "fd"
}

func isSelf(process string) bool { return strings.HasSuffix(process, "self") }

// procOrigin returns the name that a key takes from the file at a path, or nil.
func (t *tracer) procOrigin(s *valueflow.Step, path valueflow.Ref) *origin {
	for _, text := range t.Texts(path) {
		m := procPath.FindStringSubmatch(text)
		if m == nil {
			continue
		}
		process, file := m[1], m[2]
		k := kindOf(partTaken(s, file))
		switch {
		case k != nil && !isSelf(process):
			return &origin{Step: s, kind: k}
		case k != nil && k != keyPID && t.isWhileDeciding(s):
			return &origin{Step: s, kind: k, isOwn: true}
		case t.isRacy(process, file):
			return &origin{Step: s, kind: keyPID}
		}
	}
	return nil
}

// partTaken returns the label of the part of a file that goes from s to the key.
func partTaken(s *valueflow.Step, file string) valueflow.Label {
	switch file {
	case "stat":
		return statColumn(s)
	case "status":
		return statusLine(s)
	}
	return procFiles[file]
}

// statColumn tells the columns of stat apart by their number and their type: the name is the only text.
func statColumn(s *valueflow.Step) valueflow.Label {
	label := isName
	for _, step := range s.Chain() {
		v := step.Value
		switch {
		case v.Op == ir.Index && v.Args[1].Op == ir.Const && v.Args[1].Int() >= firstStatCounter:
			return isStartTime
		case isInteger(v):
			label = isPID
		}
	}
	return label
}

// statusLine finds the heading that the code between s and the key looks for.
func statusLine(s *valueflow.Step) valueflow.Label {
	for _, step := range s.Chain() {
		operands := slices.Clone(step.Site().Args)
		for _, edge := range step.Value.Block.AllControls() {
			cond, _ := edge.From.Condition().Source()
			isInequality := cond.Op == ir.Binary && cond.Text() == "!="
			if edge.True || isInequality {
				operands = append(operands, cond.Args...)
			}
		}
		if label, ok := headingAmong(operands, step.Frame); ok {
			return label
		}
	}
	return 0
}

func headingAmong(operands []*program.Value, f *program.Frame) (valueflow.Label, bool) {
	for _, v := range operands {
		v = v.Plain()
		if v.Op == ir.Param && f != nil && f.Callee == v.Func() {
			v = cmp.Or(f.Call.ArgumentFor(v), v)
		}
		if v.Op == ir.Convert {
			v = v.Args[0]
		}
		if v.Op != ir.Const {
			continue
		}
		heading, _, _ := strings.Cut(strings.TrimSpace(v.Text()), ":")
		if label, ok := statusLines[heading]; ok {
			return label, true
		}
	}
	return 0, false
}
