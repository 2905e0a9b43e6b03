package mutablekey

import (
	"fmt"

	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/finding"
)

// checkKernelKeys judges the keys of BPF maps that filter, where the kernel makes the decision.
func (x *search) checkKernelKeys() {
	for _, call := range x.Calls(model.Lookup, model.MapPut) {
		row := x.Row(call, nil, model.Lookup, model.MapPut)
		handle, key := call.Operand(row.Subject), call.Operand(row.Key)
		if handle == nil || key == nil {
			continue
		}
		isKernelMap := handle.Type.IsLibrary() && x.Member(x.Holder(call.Symbol), "Put").Row(model.MapPut) != nil
		if !isKernelMap {
			continue
		}
		name, _, filters := x.Installer.FilterMap(valueflow.Ref{Value: handle})
		if !filters {
			continue
		}
		o := x.originOf(valueflow.Ref{Value: key.Plain()})
		if o == nil {
			continue
		}
		table := cause{kind: o.kind}
		if last := x.PlaceOf(handle).Path.LastField(); last != nil && last.Head.Owner != nil {
			table.field = last.Head
		} else {
			table.name = name
		}
		if x.reported[table] {
			continue
		}
		x.reported[table] = true
		t := traceOrigin(o)
		t.Add(call, "it keys %s, which the kernel's filter reads", name)
		x.Report(call, finding.Finding{
			Rule:    o.kind.Rule,
			Message: fmt.Sprintf("the BPF map %s is keyed by %s, and %s", name, o.describe(), o.kind.why),
			Trace:   t,
			Remedy:  remedyFor(o, true),
		})
	}
}
