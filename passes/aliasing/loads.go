package aliasing

import (
	"path"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
)

// A load is a call that reads rules from a file.
type load struct {
	*valueflow.Step
	file  string
	read  policy.Read
	mount *mount // through which the tool can write the file
}

// A loadFinder follows rules back to the files that they come from.
type loadFinder struct {
	*check.Subject
	loads    []load
	next     []input          // for another round
	writes   []*program.Value // of files, not yet known to hold rules
	handOffs *handOffs
	copies   map[valueflow.Ref]load // by what is written to the file
	round    int
	walked   map[valueflow.Ref]int // the round that first came to each
}

// findLoads returns the loads that rules and settings come from. So do those of a file that names another,
// and of one whose content the program writes to another or serializes, as when it hands rules to a second process.
func findLoads(s *check.Subject) (loads []load) {
	// The lists of what is denied are followed apart, so that a file which has both kinds is seen to widen.
	var denying, others []input
	for _, in := range ruleInputs(s) {
		if denies(s, in.read) {
			denying = append(denying, in)
		} else {
			others = append(others, in)
		}
	}
	for _, setting := range launchSettings(s) {
		others = append(others, inputOf(setting, setting))
	}
	loads = append(followToFiles(s, others), followToFiles(s, denying)...)

	// A name is the weakest evidence, so it counts only for the loads that no other input leads to.
	var named []input
	for _, setting := range namedSettings(s) {
		named = append(named, inputOf(setting, setting))
	}
	return append(loads, slices.DeleteFunc(followToFiles(s, named), func(l load) bool {
		return !l.mayPrecedeTool(s) || slices.ContainsFunc(loads, func(known load) bool {
			return known.Site() == l.Site() && known.file == l.file && !denies(s, known.read)
		})
	})...)
}

// mayPrecedeTool reports whether a tool may start after a load. A subcommand that only shows or exports settings starts none.
func (l load) mayPrecedeTool(s *check.Subject) bool {
	if !s.IsCommand() || len(s.Children) == 0 {
		return true
	}
	starts := slices.Clone(s.GuestCalls)
	for _, child := range s.Children {
		starts = append(starts, child.Start)
	}
	return l.isFollowedBy(starts...)
}

func followToFiles(s *check.Subject, inputs []input) []load {
	f := &loadFinder{Subject: s, next: inputs, writes: s.Calls(model.WriteFile), handOffs: newHandOffs(s)}
	f.copies, f.walked = map[valueflow.Ref]load{}, map[valueflow.Ref]int{}
	for f.round = 1; len(f.next) > 0; f.round++ {
		first := len(f.loads)
		inputs, f.next = f.next, nil
		walkInputs(s, inputs, f.visit)
		f.followCopies(f.loads[first:])
	}
	return f.loads
}

// The marks of the slice for loads.
const (
	inContent  = iota
	inPath     // of a file that holds rules
	inSettings // from which that path is decoded
)

func (f *loadFinder) visit(step *valueflow.Step, read policy.Read) bool {
	if step.Mark == inContent {
		if isNarrowed(f.Subject, step) || f.wasWalked(step) || f.encodesOtherFields(step) {
			return false
		}
		for _, sent := range append(f.handOffs.sentTo(step), f.handOffs.passedTo(step)...) {
			f.next = append(f.next, input{sent, read})
		}
	}
	if f.Row(step.Site(), nil, model.Setting) != nil {
		f.addLoader(step, read)
	}
	if store := f.Row(step.Site(), nil, model.OpenStore); store != nil {
		f.addStore(step, store, read)
		return false
	}
	row := f.Row(step.Site(), step.Frame, model.ReadFile, model.Open)
	if row == nil {
		return f.Row(step.Site(), nil, model.Map) == nil && f.staysInPath(step) // a mapping is policy-mapped
	}
	if step.Mark == inPath && step.Value.Type.In(model.Folder) {
		return false // the folder in which the file is read
	}
	if call := step.Site(); call.Mode&ir.Receiver != 0 && isWalkedTo(f.Subject, step.With(call.Args[0])) {
		return false
	}
	for _, file := range f.Files(step.Ref, row) {
		// A load whose content is written back to the same file is an edit, and not a load of rules.
		if file != f.copies[step.Start().Ref].file {
			f.loads = append(f.loads, load{Step: step, file: file, read: read})
		}
	}
	isFirst := step.Mark == inContent
	step.Mark = inPath
	return isFirst
}

// isWalkedTo reports whether an open folder is defined in terms of itself, in a loop, as by opening one part of a path after another.
// Texts follows no cycle, so it spells only the first turns, which say nothing of where the walk ends.
//
//	for _, part := range parts { root, err = root.OpenRoot(part) }
func isWalkedTo(s *check.Subject, folder valueflow.Ref) bool {
	return slices.ContainsFunc(s.Origins(folder), func(origin *valueflow.Step) bool {
		open := origin.Site()
		if !open.IsCall() || open.Mode&ir.Receiver == 0 || open.Block.Loop() == nil {
			return false
		}
		return s.Find(valueflow.Query{}, origin.With(open.Args[0]), func(step *valueflow.Step) bool { return step.Site() == open }) != nil
	})
}

// encodesOtherFields reports whether a step encodes a whole object, of which the rules are only some fields. Those of
// a struct are followed by themselves. Of a document that is saved over the file, nothing shows which keys have changed.
func (f *loadFinder) encodesOtherFields(step *valueflow.Step) bool {
	v := f.handOffs.encodedBy(step.Site())
	if v == nil {
		return false
	}
	isSaved := f.copies[step.Start().Ref].Passes(decodesField)
	if slices.Contains(f.handOffs.encoded, v) {
		return isSaved || step.Passes(decodesField)
	}
	return isSaved && v.Type.IsDocument() && !step.Passes((*valueflow.Step).IsDecoding)
}

func decodesField(step *valueflow.Step) bool { return step.IsDecoding() && step.Path.HasOwnField() }

// hasName reports whether something is known of the last part of a path, so that an equal text is the same file.
func hasName(file string) bool {
	return isSpecific(file) && strings.TrimSpace(valueflow.Constant(path.Base(file))) != ""
}

// wasWalked reports whether an earlier round has come to a step.
func (f *loadFinder) wasWalked(step *valueflow.Step) bool {
	if f.walked[step.Ref] == 0 {
		f.walked[step.Ref] = f.round
	}
	return f.walked[step.Ref] < f.round
}

// staysInPath keeps the slice, once it is after the path of a file, to a setting that is that very path.
func (f *loadFinder) staysInPath(step *valueflow.Step) bool {
	switch {
	case step.Mark == inSettings:
		return step.Via != valueflow.Stored
	case step.Mark != inPath:
		return true
	case f.Row(step.Site(), nil, model.Decode) != nil:
		step.Mark = inSettings
		return true
	}
	return step.Via != valueflow.Computed || f.Row(step.From.Site(), nil, model.ReadFile, model.Open, model.KeepText) != nil
}

// followCopies goes on from what the program writes to the files of some loads.
func (f *loadFinder) followCopies(loads []load) {
	f.writes = slices.DeleteFunc(f.writes, func(write *program.Value) bool {
		row := f.Row(write, nil, model.WriteFile)
		i := slices.IndexFunc(loads, func(l load) bool {
			return hasName(l.file) && slices.Contains(textsOf(f.Subject, write.Operand(row.Subject)), l.file)
		})
		if i >= 0 {
			data := valueflow.Ref{Value: write.Data(row)[0]}
			f.next = append(f.next, input{data, loads[i].read})
			f.copies[data] = loads[i]
		}
		return i >= 0
	})
}

// addStore adds the file of a database, which SQLite may be given as file:PATH?OPTIONS.
func (f *loadFinder) addStore(open *valueflow.Step, row *model.Row, read policy.Read) {
	isServer := func(driver *program.Value) bool { return !strings.HasPrefix(driver.Text(), "sqlite") }
	if slices.ContainsFunc(open.Site().Data(row), isServer) {
		return
	}
	for _, name := range f.Files(open.Ref, row) {
		if file := split(strings.TrimPrefix(name, "file:"), '?')[0]; !strings.HasPrefix(file, ":memory:") {
			f.loads = append(f.loads, load{Step: open, file: file, read: read})
		}
	}
}
