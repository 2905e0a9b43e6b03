package aliasing

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/check"
	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/paths"
	"github.com/policylint/policylint/internal/program"
)

// A handover is a way in which a tool gets a descriptor.
type handover struct {
	site    *program.Value // the line to change
	moments []*program.Value
	origins []*flow.Step
	how     string
	leaks   *model.Row // set if the descriptor merely lacks close-on-exec
}

// Flags of open(2) and fcntl(2).
const (
	oWriteOnly = 0x1
	oReadWrite = 0x2
	// F_SEAL_SHRINK, F_SEAL_GROW and F_SEAL_WRITE. With any of them missing, the content can still be changed.
	allSeals = 0xe
)

func findHandovers(s *check.Subject) (found []*handover) {
	var starts []*program.Value
	for _, child := range s.Children {
		starts = append(starts, child.Start)
		for _, w := range child.Setting(model.Pass) {
			ref := flow.Ref{Value: w.Value}
			if w.Value.Type.IsCollection() {
				ref.Path = s.Prepend(flow.Elem, nil)
			}
			found = append(found, &handover{site: w.At, moments: []*program.Value{child.Start}, origins: filesOf(s, ref), how: "in " + w.Path.LastField().Head.String()})
		}
	}
	for _, call := range s.Calls(model.Pass) {
		fds := flow.Ref{Value: call.Data(call.Symbol.Row(model.Pass))[0], Path: s.Prepend(flow.Elem, nil)}
		found = append(found, &handover{site: call, moments: []*program.Value{call}, origins: filesOf(s, fds), how: "over a socket"})
	}
	if len(starts) == 0 {
		return found
	}
	for _, call := range s.Calls(model.Open, model.Memfd, model.Dup) {
		row := s.Row(call, nil, model.Open, model.Memfd, model.Dup)
		if flags := s.Flags(flow.Ref{Value: call}, row); row.Mask == 0 || flags.Value != nil && !s.LacksBits(flags, row.Mask) {
			continue
		}
		fd := call.Result(0)
		if row.Effect == model.Dup {
			fd = call.Operand(row.Subject)
		}
		found = append(found, &handover{site: call, moments: starts, origins: s.Origins(flow.Ref{Value: fd}), how: "because it is not close-on-exec", leaks: row})
	}
	return found
}

// filesOf returns where the files behind descriptors are made. Opening /proc/self/fd/N gives the same file again.
func filesOf(s *check.Subject, fds flow.Ref) []*flow.Step {
	files := s.Origins(fds)
	for _, file := range slices.Clone(files) {
		row := s.Row(file.Site(), nil, model.Open)
		if row == nil || !slices.ContainsFunc(s.Texts(file.With(file.Value)), func(path string) bool { return strings.HasPrefix(path, "/proc/self/fd/") }) {
			continue
		}
		s.Walk(flow.Query{Derive: true, Ascend: true, Visit: func(step *flow.Step) bool {
			if step.Value.Type.Kind != ir.Int || step.Value.Op == ir.Const {
				return true
			}
			files = append(files, slices.DeleteFunc(s.Origins(step.Ref), func(o *flow.Step) bool { return s.Row(o.Site(), nil, model.Memfd) == nil })...)
			return false
		}}, file.With(file.Site().Operand(row.Subject)))
	}
	return files
}

// exposure returns the hand-over by which a tool can write the file that an origin opens, or nil.
func exposure(s *check.Subject, handovers []*handover, file *flow.Step) *handover {
	for _, h := range handovers {
		theirs, _ := s.Common(h.origins, []*flow.Step{file})
		if theirs != nil && isWritable(s, file) && !isProtected(s, file, h) {
			return h
		}
	}
	return nil
}

// isWritable reports whether a descriptor lets its holder write. A memfd can always be reopened for that.
func isWritable(s *check.Subject, file *flow.Step) bool {
	switch row := s.Row(file.Site(), file.Frame, model.Memfd, model.Create, model.Open); {
	case row == nil:
		return false
	case row.Effect != model.Open:
		return true
	default:
		flags := s.Flags(file.Ref, row)
		return s.MayHaveBits(flags, oWriteOnly) || s.MayHaveBits(flags, oReadWrite)
	}
}

// protection is the state of a path.
type protection struct {
	made   bool
	seals  int64
	closed bool
}

func (p protection) isExposed() bool { return p.made && p.seals&allSeals != allSeals && !p.closed }

// isProtected reports whether a file is sealed, with the errors checked, or closed before the tool gets it.
func isProtected(s *check.Subject, file *flow.Step, h *handover) bool {
	made := file.Site()
	if h.leaks != nil {
		made = h.site
	}
	acts := func(call *program.Value, row *model.Row) bool {
		subject := flow.Ref{Value: call.Operand(row.Subject)}
		if row.Effect != model.Close {
			return s.Overlap(s.Origins(subject), []*flow.Step{file})
		}
		// A duplicate is closed on its own.
		closes := s.Find(flow.Query{Heap: true, Ascend: true, Visit: func(step *flow.Step) bool { return s.Row(step.Site(), nil, model.Dup) == nil }},
			subject, func(step *flow.Step) bool { return step.Site() == made })
		return h.leaks != nil && closes != nil
	}
	guards := slices.DeleteFunc(s.Calls(model.Seal, model.Close), func(call *program.Value) bool { return !acts(call, s.Row(call, nil, model.Seal, model.Close)) })
	return isGuarded(s, made, guards, h.moments)
}

// isGuarded reports whether, on every path from where something is made, the guards succeed before any of the moments.
// It widens its view caller by caller, until all paths that go on are guarded or there is no caller left.
func isGuarded(s *check.Subject, made *program.Value, guards, moments []*program.Value) bool {
	if len(guards) == 0 {
		return false
	}
	funcs := program.FuncsOf(slices.Concat(guards, moments, []*program.Value{made}))
	relevant, exposed, met := program.Reaching(funcs), false, false
	x := &paths.Explorer[protection]{Graph: s.Graph, Enters: func(fn *program.Func) bool { return relevant[fn] }}
	x.Step = func(ref flow.Ref, at protection) []paths.Outcome[protection] {
		v, after := ref.Value, at
		switch {
		case v == made && paths.CanFail(v):
			return paths.Either(protection{made: true}, protection{})
		case v == made:
			after = protection{made: true}
		case slices.Contains(moments, v):
			met, exposed = true, exposed || at.isExposed()
		case !slices.Contains(guards, v):
			return nil
		case s.Row(v, ref.Frame, model.Close) != nil:
			after.closed = true
		case s.Row(v, ref.Frame, model.Freeze) != nil:
			after.seals = allSeals
			return paths.Either(after, at)
		default:
			seals, _ := s.Constants(s.Flags(ref, s.Row(v, nil, model.Seal)))
			if len(seals) > 0 {
				after.seals |= slices.Min(seals)
			}
			return paths.Either(after, at)
		}
		return paths.Stay(after)
	}

	seen := map[*program.Func]bool{made.Func(): true}
	for queue := []*program.Func{made.Func()}; len(queue) > 0 && !exposed; queue = queue[1:] {
		fn := queue[0]
		open := slices.ContainsFunc(x.Run(fn, protection{}), func(o paths.Outcome[protection]) bool {
			fails := o.Status == paths.NonZero && len(fn.Results) > 0 && fn.Results[len(fn.Results)-1].IsError()
			return o.State.isExposed() && !fails
		})
		if !open {
			continue
		}
		exposed = exposed || len(fn.Callers) == 0 && !met
		for _, call := range fn.Callers {
			if !seen[call.Func()] {
				seen[call.Func()], queue = true, append(queue, call.Func())
			}
		}
	}
	return !exposed
}
