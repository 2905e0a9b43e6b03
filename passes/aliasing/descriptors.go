package aliasing

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/rule/check"
)

// A handover is a way in which a tool gets a descriptor.
type handover struct {
	site    *program.Value // the line to change
	moments *program.Sites // at which the tool gets it
	origins []*valueflow.Step
	how     string
	level   evidence.Level // of the tool
	leaks   *model.Row     // set if the descriptor merely lacks close-on-exec
}

// Flags of open(2) and fcntl(2).
const (
	oWriteOnly = 0x1
	oReadWrite = 0x2
	// F_SEAL_SHRINK, F_SEAL_GROW and F_SEAL_WRITE. With any of them missing, the content can still be changed.
	allSeals = 0xe
)

func findHandovers(s *check.Subject) (found []*handover) {
	var starts []*program.Value // that inherit whatever is not close-on-exec
	var heirs evidence.Level
	for _, child := range s.Children {
		comesFirst := func(v *program.Value) bool { return v.Func() == child.Start.Func() && v.Dominates(child.Start) }
		if !slices.ContainsFunc(s.Calls(model.CloseAll), comesFirst) {
			starts, heirs = append(starts, child.Start), max(heirs, child.Level())
		}
		for _, w := range child.Setting(model.Pass) {
			ref := elementsOf(s, w.Value)
			how := "in " + w.Path.LastField().Head.String()
			found = append(found, &handover{site: w.At, moments: program.NewSites(child.Start), origins: filesOf(s, ref), how: how, level: child.Level()})
		}
	}
	for _, call := range s.Calls(model.Pass) {
		fds := elementsOf(s, call.Data(call.Symbol.Row(model.Pass))[0])
		found = append(found, &handover{site: call, moments: program.NewSites(call), origins: filesOf(s, fds), how: "over a socket", level: evidence.Certain})
	}
	if len(starts) == 0 {
		return found
	}
	anyStart := program.NewSites(starts...)
	for _, call := range s.Calls(model.Open, model.Memfd, model.Dup) {
		row := s.Row(call, nil, model.Open, model.Memfd, model.Dup)
		if !lacksCloseOnExec(s, call, row) {
			continue
		}
		fd := call.Result(0)
		if row.Effect == model.Dup {
			fd = call.Operand(row.Subject)
		}
		const how = "because it is not close-on-exec"
		found = append(found, &handover{site: call, moments: anyStart, origins: s.Origins(valueflow.Ref{Value: fd}), how: how, leaks: row, level: heirs})
	}
	return found
}

// lacksCloseOnExec reports whether a call makes a descriptor that surely survives exec. The mask of its row is the flag against that.
func lacksCloseOnExec(s *check.Subject, call *program.Value, row *model.Row) bool {
	if row.Mask == 0 {
		return false
	}
	flags := s.Flags(valueflow.Ref{Value: call}, row)
	return flags.Value == nil || s.LacksBits(flags, row.Mask)
}

// opensForWriting reports whether the flags of a call that opens a file may let it be written.
func opensForWriting(s *check.Subject, open valueflow.Ref, row *model.Row) bool {
	flags := s.Flags(open, row)
	return s.MayHaveBits(flags, oWriteOnly) || s.MayHaveBits(flags, oReadWrite)
}

// elementsOf returns the elements of v if it is a collection, and otherwise v itself.
func elementsOf(s *check.Subject, v *program.Value) valueflow.Ref {
	if !v.Type.IsCollection() {
		return valueflow.Ref{Value: v}
	}
	return valueflow.Ref{Value: v, Path: s.Prepend(program.Elem, nil)}
}

// filesOf returns where the files behind descriptors are made. Opening /proc/self/fd/N gives the same file again.
func filesOf(s *check.Subject, fds valueflow.Ref) []*valueflow.Step {
	files := s.Origins(fds)
	for _, file := range slices.Clone(files) {
		row := s.Row(file.Site(), nil, model.Open)
		if row == nil || !slices.ContainsFunc(s.Texts(file.With(file.Value)), isOwnDescriptor) {
			continue
		}
		s.Slice(valueflow.Query{Derive: true, Ascend: true, Visit: func(step *valueflow.Step) bool {
			if step.Value.Type.Kind != ir.Int || step.Value.Op == ir.Const {
				return true
			}
			files = append(files, slices.DeleteFunc(s.Origins(step.Ref), func(o *valueflow.Step) bool { return s.Row(o.Site(), nil, model.Memfd) == nil })...)
			return false
		}}, file.With(file.Site().Operand(row.Subject)))
	}
	return files
}

func isOwnDescriptor(path string) bool { return strings.HasPrefix(path, "/proc/self/fd/") }
