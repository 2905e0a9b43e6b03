package tool

import (
	"regexp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
)

// A Reply is an instruction that settles what becomes of an intercepted call.
type Reply struct {
	At   *program.Value
	Kind ReplyKind
}

// A ReplyKind says how a reply settles the call.
type ReplyKind uint8

const (
	Continues ReplyKind = iota + 1 // the kernel goes on with the original call
	Refuses                        // the call fails with an errno that the supervisor chose
	Emulates                       // the supervisor's own result replaces the call
	Injects                        // the tool is given a descriptor
)

// ContinueFlag is SECCOMP_USER_NOTIF_FLAG_CONTINUE.
const ContinueFlag = 1

// findReplies finds the stores that fill in an answer, since the answer is often sent far from where it is chosen.
func (r *Tools) findReplies() {
	add := func(at *program.Value, kind ReplyKind) { r.Replies = append(r.Replies, &Reply{at, kind}) }
	answers := map[*program.Symbol]bool{}
	for _, call := range r.Calls(model.Reply) {
		subject := valueflow.Ref{Value: call.Operand(r.Row(call, nil, model.Reply).Subject)}
		r.Slice(valueflow.Query{Ascend: true, Visit: func(s *valueflow.Step) bool {
			t := s.Value.Type.Deref()
			if t.Kind == ir.Struct && s.Path == nil {
				answers[t.Symbol] = true
			}
			return t.Kind != ir.Struct
		}}, subject)
	}
	for _, w := range r.Writes {
		if len(answers) == 0 {
			break
		}
		last := w.Path.LastField()
		if last == nil || w.At.Op != ir.Store || !answers[r.Holder(last.Head)] {
			continue
		}
		switch field := replyFieldOf(last.Head); {
		case field == flagsField && r.MayHaveBits(valueflow.Ref{Value: w.Value}, ContinueFlag):
			add(w.At, Continues)
		case field == flagsField:
			add(w.At, Emulates)
		case field == errorField && !w.Value.IsZero():
			add(w.At, Refuses)
		}
	}
	for _, call := range r.Calls(model.Continue) {
		add(call, Continues)
	}
	for v := range r.Values() {
		if v.Op == ir.Call && v.Symbol.Row(model.Inject) != nil && r.injects(v) {
			add(v, Injects)
		}
	}
}

// The places of two fields in struct seccomp_notif_resp, and the number of all.
const errorField, flagsField, replyFields = 2, 3, 4

// replyFieldOf returns the place in the kernel's struct that a field of an answer stands for, or -1.
func replyFieldOf(field *program.Symbol) int {
	switch {
	case names.IsFlags(field.Base()):
		return flagsField
	case names.IsErrno(field.Base()):
		return errorField
	case field.Owner != nil && len(field.Owner.Fields) == replyFields && field.Type.Kind == ir.Int:
		return slices.Index(field.Owner.Fields, field)
	}
	return -1
}

// injects reports whether an ioctl adds a descriptor. Where a library computes the request number, the argument's type tells.
func (r *Tools) injects(call *program.Value) bool {
	if r.Row(call, nil, model.Inject) != nil {
		return true
	}
	argument := call.Operand(call.Symbol.Row(model.Inject).Subject)
	return argument != nil && names.IsInjection(argument.Plain().Type.Name())
}

var memoryFile = regexp.MustCompile(`^/proc/[^/]*‹[^/]*/(task/[^/]*/)?mem$`)

// ReadsToolMemory reports whether a step is a call that copies bytes out of another process.
func (r *Tools) ReadsToolMemory(s *valueflow.Step) bool {
	if !s.IsOutput() {
		return false
	}
	row := s.Write.Row
	if row.Effect != model.ReadAt || len(r.Replies) == 0 {
		return row.Effect == model.PeekMemory
	}
	return r.readsMemory.Get(s.Value, func() bool {
		file := valueflow.Ref{Value: s.Value.Operand(row.Subject)}
		if file.Value.Type.Kind == ir.Int {
			return slices.ContainsFunc(r.Origins(file), func(origin *valueflow.Step) bool { return r.isMemoryFile(origin.Value) })
		}
		return slices.ContainsFunc(r.PointsTo(file), func(l *pointsto.Location) bool { return r.isMemoryFile(l.Object.Site) })
	})
}

func (r *Tools) isMemoryFile(file *program.Value) bool {
	open, _ := file.Source()
	return r.Row(open, nil, model.Open) != nil && slices.ContainsFunc(r.Texts(valueflow.Ref{Value: file}), memoryFile.MatchString)
}
