package roles

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/roles/inventory"
)

// escalations lists the entry points that may widen, with their installs and records, and then the other kernel installs.
func (b *inventoryBuilder) escalations(r *Roles) {
	for _, e := range r.Escalations() {
		entry := b.node(inventory.Entry, e.Func.String(), e.Pos(), e.Evidence.String())
		for _, in := range e.Installs {
			route := b.route(entry, e, in)
			if !r.isRepeat(e, in) {
				route.Record = r.recordOf(e, in)
				b.graph.Routes = append(b.graph.Routes, route)
			}
		}
	}
	for _, call := range slices.Concat(r.Installer.KernelCalls(), r.Installer.Attachments()) {
		if r.Row(call, nil, model.MapPut, model.MapDelete, model.Detach) == nil {
			b.node(inventory.Install, call.Func().String(), call.Pos(), call.Symbol.String()+" changes what the kernel enforces, at set-up or only to narrow it")
		}
	}
}

// route adds an install of the entry point with an id, and its records.
func (b *inventoryBuilder) route(entry string, e *Escalation, in *install.Install) inventory.Route {
	at := in.At.Value
	node := b.node(inventory.Install, at.Func().String(), at.Pos(), fmt.Sprintf("it %s %s while tools may run", in.Verb, in.Target))
	b.edge(entry, inventory.Reaches, node)
	if in.Cell != nil {
		b.edge(node, inventory.Writes, b.cell(in.Cell))
	}
	route := inventory.Route{Entry: entry, Install: node, Target: in.Target, Doubtful: e.Level(in) < evidence.Certain}
	for _, op := range e.Records[in] {
		ledger := b.node(inventory.Ledger, op.At.Value.Func().String(), op.At.Value.Pos(), "it "+op.Kind.String())
		b.edge(ledger, inventory.Covers, node)
		route.Ledgers = append(route.Ledgers, ledger)
	}
	return route
}

// Judged notes for the inventory which rule the record of an install breaks, or "" if it breaks none.
func (e *Escalation) Judged(in *install.Install, rule string) {
	if e.judged == nil {
		e.judged = make(map[valueflow.Site]inventory.Record)
	}
	e.judged[valueflow.SiteOf(in.At)] = inventory.RecordOf(rule)
}

func (r *Roles) recordOf(e *Escalation, in *install.Install) inventory.Record {
	if record, ok := e.judged[valueflow.SiteOf(in.At)]; ok {
		return record
	}
	if r.Ledgers.Replays(in, e.Records[in]) {
		return inventory.Replay
	}
	return inventory.NotJudged
}
