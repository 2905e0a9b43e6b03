package aliasing

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// A load is a call that reads rules from a file.
type load struct {
	*valueflow.Step
	file  string
	read  policy.Read
	mount *mount // through which the tool can write the file
}

// isInSameRun reports whether some function makes the load and then, by another call, starts a child.
// Only then is it shown that the two have the same working directory.
func (l load) isInSameRun(start *program.Value) bool {
	loading, starting := program.NewSites(valueflow.Outermost(l.Ref)), program.NewSites(start)
	leadsTo := func(sites *program.Sites, v *program.Value) bool {
		return sites.Has(v) || v.IsCall() && slices.ContainsFunc(v.Callees(), sites.ReachedBy)
	}
	for fn := range program.Reaching([]*program.Func{start.Func()}) {
		if !loading.ReachedBy(fn) {
			continue
		}
		for _, first := range fn.Values {
			if leadsTo(loading, first) && slices.ContainsFunc(fn.Values, func(v *program.Value) bool { return leadsTo(starting, v) && first.Precedes(v) }) {
				return true
			}
		}
	}
	return false
}

// checkFile finds policy that is loaded from a path which the same program lets the tool write.
func checkFile(s *check.Subject) {
	ms := findMounts(s)
	if !slices.ContainsFunc(ms, func(m *mount) bool { return m.writable }) {
		return
	}
	v := &verifier{Subject: s}
	var files []string
	loadsOf := map[string][]load{}
	for _, l := range findLoads(s) {
		if l.mount = ms.exposing(l.file, l.isInSameRun); l.mount == nil || v.isVerified(l.Step) {
			continue
		}
		file := absolute(l.file)
		if loadsOf[file] == nil {
			files = append(files, file)
		}
		loadsOf[file] = append(loadsOf[file], l)
	}
	// One file may have several spellings, so a load that a finding covers brings no other.
	covered := map[valueflow.Site]bool{}
	for _, file := range files {
		loads := loadsOf[file]
		if !slices.ContainsFunc(loads, func(l load) bool { return covered[valueflow.SiteOf(l.Ref)] }) {
			reportFile(s, loads)
		}
		for _, l := range loads {
			covered[valueflow.SiteOf(l.Ref)] = true
		}
	}
}

// findLoads returns the loads that rules come from. So do those of a file that names another,
// and of one whose content the program writes to another, as when it hands rules to a second process.
func findLoads(s *check.Subject) (loads []load) {
	inputs := ruleInputs(s)
	for _, setting := range launchSettings(s) {
		inputs = append(inputs, inputOf(setting, setting))
	}
	writes := s.Calls(model.WriteFile)
	for len(inputs) > 0 {
		first := len(loads)
		walkInputs(s, inputs, func(step *valueflow.Step, read policy.Read) bool {
			row := s.Row(step.Site(), step.Frame, model.ReadFile, model.Open)
			if row == nil {
				return s.Row(step.Site(), nil, model.Map) == nil && staysInPath(s, step) // a mapping is policy-mapped
			}
			for _, file := range s.Files(step.Ref, row) {
				loads = append(loads, load{Step: step, file: file, read: read})
			}
			isFirst := step.Mark == inContent
			step.Mark = inPath
			return isFirst
		})
		inputs = nil
		writes = slices.DeleteFunc(writes, func(write *program.Value) bool {
			row := s.Row(write, nil, model.WriteFile)
			i := slices.IndexFunc(loads[first:], func(l load) bool {
				return isSpecific(l.file) && slices.Contains(textsOf(s, write.Operand(row.Subject)), l.file)
			})
			if i >= 0 {
				inputs = append(inputs, input{valueflow.Ref{Value: write.Data(row)[0]}, loads[first+i].read})
			}
			return i >= 0
		})
	}
	return loads
}

// The marks of the slice for loads.
const (
	inContent  = iota
	inPath     // of a file that holds rules
	inSettings // from which that path is decoded
)

// staysInPath keeps the slice, once it is after the path of a file, to a setting that is that very path.
func staysInPath(s *check.Subject, step *valueflow.Step) bool {
	switch {
	case step.Mark == inSettings:
		return step.Via != valueflow.Stored
	case step.Mark != inPath:
		return true
	case s.Row(step.Site(), nil, model.Decode) != nil:
		step.Mark = inSettings
		return true
	}
	return step.Via != valueflow.Computed || s.Row(step.From.Site(), nil, model.ReadFile, model.Open, model.KeepText) != nil
}

// reportFile reports all the loads of one file as one finding.
func reportFile(s *check.Subject, loads []load) {
	first, m := loads[0], loads[0].mount
	file := valueflow.Readable(first.file)
	var t check.Trace
	t.Add(m.site, "the tool may write under %s", valueflow.Readable(m.source))
	t.Add(first.Site(), "%s is read here", file)
	t.Flow(first.Step)
	t.Enforcement(first.read, "what was read")
	s.Report(commonSite(loads), finding.Finding{
		Rule:       "policy-file",
		Message:    fmt.Sprintf("the rules of %s are loaded from %s, under %s, so the tool can rewrite them for the next load", decider(first.read), file, m),
		Trace:      t,
		Remedy:     "Keep the file outside every directory that the tool can write, or check it against a signature or a pinned digest before using it.",
		Confidence: confidence(first.read.Level(), m.level),
	})
}

// commonSite returns the innermost call that leads to all the loads or, if there is none, the first of them.
func commonSite(loads []load) *program.Value {
	site := loads[0].Site()
	if !slices.ContainsFunc(loads, func(l load) bool { return l.Site() != site }) {
		return site
	}
	for f := loads[0].Frame; f != nil; f = f.Caller {
		if !slices.ContainsFunc(loads, func(l load) bool { return !l.Frame.Has(f.Call) }) {
			return f.Call
		}
	}
	return site
}
