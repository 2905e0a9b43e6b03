package roles

import (
	"fmt"

	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/inventory"
)

// escalations lists the entry points that may widen, with their installs and records, and then the other kernel installs.
func (b *inventoryBuilder) escalations(r *Roles) {
	for _, e := range r.Escalations() {
		entry := b.node(inventory.Entry, e.Func.String(), e.Pos(), e.Evidence.String())
		for _, in := range e.Installs {
			at := in.At.Value
			node := b.node(inventory.Install, at.Func().String(), at.Pos(), fmt.Sprintf("it %s %s while tools may run", in.Verb, in.Target))
			b.edge(entry, inventory.Reaches, node)
			if in.Cell != nil {
				b.edge(node, inventory.Writes, b.cell(in.Cell))
			}
			for _, op := range e.Records[in] {
				b.edge(b.node(inventory.Ledger, op.At.Value.Func().String(), op.At.Value.Pos(), "it "+op.Kind.String()), inventory.Covers, node)
			}
		}
	}
	for _, call := range r.Installer.KernelCalls() {
		if r.Row(call, nil, model.MapPut, model.MapDelete, model.Detach) == nil {
			b.node(inventory.Install, call.Func().String(), call.Pos(), call.Symbol.String()+" changes what the kernel enforces, at set-up or only to narrow it")
		}
	}
}
