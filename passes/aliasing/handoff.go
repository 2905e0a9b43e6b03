package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
)

// handOffs matches what a program decodes with what it encodes. A runtime often passes its rules to a second
// process of its own, by a file, an argument or a variable whose way is out of sight.
type handOffs struct {
	*check.Subject
	encoded  []*program.Value // the structs
	followed map[valueflow.Ref]bool

	assignments  map[string][]*program.Value // made when first needed
	counterparts memo.Map[pairing, *program.Symbol]
}

// A pairing is a field that is decoded, and a struct that is encoded.
type pairing struct {
	decoded *program.Symbol
	encoded *program.Type
}

func newHandOffs(s *check.Subject) *handOffs {
	h := &handOffs{Subject: s, followed: map[valueflow.Ref]bool{}}
	for _, call := range s.Calls(model.Encode) {
		if v := call.Data(call.Symbol.Row(model.Encode))[0].Plain(); len(v.Type.Deref().Fields) > 0 {
			h.encoded = append(h.encoded, v)
		}
	}
	return h
}

// encodedBy returns the value that a call encodes, or nil.
func (h *handOffs) encodedBy(call *program.Value) *program.Value {
	row := h.Row(call, nil, model.Encode)
	if row == nil {
		return nil
	}
	return call.Data(row)[0].Plain()
}

// sentTo returns the fields that are encoded for the one which is decoded at a step, each only once.
func (h *handOffs) sentTo(step *valueflow.Step) (sent []valueflow.Ref) {
	if !step.IsDecoding() || step.Path == nil || step.Path.Head.Owner == nil {
		return nil
	}
	decoded := step.Path.Head
	for _, v := range h.encoded {
		ref := valueflow.Ref{Value: v, Path: step.Path}
		if t := v.Type.Deref(); t != decoded.Owner {
			field := h.counterparts.Get(pairing{decoded, t}, func() *program.Symbol { return counterpart(decoded, t) })
			if field == nil {
				continue
			}
			if ref.Path = h.Prepend(field, nil); field.Type == decoded.Type {
				ref.Path = h.Prepend(field, step.Path.Rest)
			}
		}
		if !h.followed[ref] {
			h.followed[ref], sent = true, append(sent, ref)
		}
	}
	return sent
}

// counterpart returns the field of t that is decoded as another, if that one's struct has a place for each of t's keys.
func counterpart(decoded *program.Symbol, t *program.Type) (found *program.Symbol) {
	for _, field := range t.Fields {
		key := keyOf(field)
		if key == "" || !slices.ContainsFunc(decoded.Owner.Fields, func(other *program.Symbol) bool { return keyOf(other) == key }) {
			return nil
		}
		if key == keyOf(decoded) {
			found = field
		}
	}
	return found
}
