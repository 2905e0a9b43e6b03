package why

import (
	"cmp"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/rule/check"
)

// files says what is known of the paths that the place reads.
func (x *explainer) files() {
	for _, v := range x.focus {
		if row := x.Row(v, nil, model.ReadFile, model.Open); row != nil {
			x.add("file", yes, v.Pos(), "%s reads %s", v.CalleeName(), fewPaths(x.Files(valueflow.Ref{Value: v}, row)))
		}
	}
}

// fewPaths spells out the simplest of some paths. An empty text is none, nor is an option of the command line that it came with.
func fewPaths(paths []string) string {
	var spelled []string
	for _, path := range paths {
		if path != "" && !strings.HasPrefix(path, "-") {
			spelled = append(spelled, valueflow.Readable(path))
		}
	}
	if len(spelled) == 0 {
		return "a path that is not known"
	}
	slices.SortFunc(spelled, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	return few(slices.Compact(spelled))
}

// read returns the read of a file at or near the place, or nil, and the calls that lead to it.
func (x *explainer) read() (read *program.Value, calls int) {
	read, calls = x.nearest(func(v *program.Value) bool {
		return x.Row(v, nil, model.ReadFile, model.Open, model.OpenStore, model.LoadSettings) != nil
	})
	if calls > maxRank {
		return nil, 0
	}
	return read, calls
}

// fileLead says which of the things that policy-file needs it has not seen of the file that the place reads.
func (x *explainer) fileLead() {
	read, calls := x.read()
	if read == nil {
		return
	}
	paths, hasLoads := map[check.Sight][]string{}, false
	for _, s := range x.sightings["policy-file"] {
		hasLoads = hasLoads || s.Sight == check.RulesFile
		if s.Sight != check.WritableFolder && !x.mayRun(s.At, read) {
			continue
		}
		paths[s.Sight] = append(paths[s.Sight], s.Path)
		if s.Sight == check.ExposedFile {
			x.at.uses[s.At.Value.Pos().WholeLine()] = true // the finding lies on the read
		}
	}
	say := func(rank int, format string, args ...any) {
		x.lead(rank, []string{"policy-file"}, read.Pos(), format, args...)
	}
	const unseenMounts = "what another program, a script in a file or a deployment mounts is not known"
	loaded, folders := fewPaths(paths[check.RulesFile]), paths[check.WritableFolder]
	switch {
	case paths[check.ExposedFile] != nil:
		say(0, "rules are loaded from %s, which a tool can write; all the loads of one file are one finding, "+
			"and none if what they read is dropped", fewPaths(paths[check.ExposedFile]))
	case paths[check.WritableFile] != nil:
		say(0, "rules are loaded from %s, which a tool can write, but they are seen only to narrow the rules, "+
			"or to be checked by a signature, a digest or the user's trust", fewPaths(paths[check.WritableFile]))
	case paths[check.RulesFile] != nil && folders == nil:
		say(0, "rules are loaded from %s, but this program is not seen to let a tool write any folder; %s", loaded, unseenMounts)
	case paths[check.RulesFile] != nil:
		say(0, "rules are loaded from %s, but that is not seen to lie unprotected below what a tool can write (%s); "+
			"paths are compared as text, so two that are put together in different ways do not match", loaded, fewPaths(folders))
	case folders == nil && !hasLoads:
		say(calls, "%s reads a file, but this program is not seen to let a tool write any folder; %s", read.CalleeName(), unseenMounts)
	default:
		say(calls, "what %s reads is not seen to become rules that a decision reads, or a setting of the sandbox; "+
			"the search back from those is bounded, and does not follow a setting that only picks one constant over another, "+
			"or a map[string]any", read.CalleeName())
	}
}

// settingsDecoded returns the fields that are named for a sandbox, or lie in a section that is, of what is decoded close to the place.
func (x *explainer) settingsDecoded() (settings []*program.Symbol) {
	seen := map[*program.Type]bool{}
	var visit func(t *program.Type, inSandbox bool)
	visit = func(t *program.Type, inSandbox bool) {
		if seen[t] {
			return
		}
		seen[t] = true
		for _, field := range t.Fields {
			if !isCell(field) || field.Type == nil {
				continue
			}
			confines, inner := inSandbox || names.IsConfinement(field.Base()), field.Type.Innermost()
			if confines && inner.IsBasic() && x.Policy.Cell(field) == nil {
				settings = append(settings, field)
			}
			visit(inner, confines)
		}
	}
	for _, v := range slices.Concat(x.rest(), x.below) {
		if row := x.Row(v, nil, model.Decode); row != nil && x.isClose(v.Func()) && v.Operand(row.Subject) != nil {
			visit(v.Operand(row.Subject).Plain().Type.Innermost(), false)
		}
	}
	return settings
}
