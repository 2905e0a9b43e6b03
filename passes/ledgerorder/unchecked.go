package ledgerorder

import (
	"fmt"

	"github.com/policylint/policylint/internal/analysis/typestate"
)

// unchecked finds an install that is reachable when its record has failed.
func unchecked(p *proof) *flaw {
	at, ok := p.arrival(failed)
	if !ok {
		return nil
	}
	name, call := p.recordName(at.op), at.op.At.Value
	f := &flaw{
		rule:    "ledger-unchecked",
		record:  at.op,
		message: fmt.Sprintf("%s even when %s has failed to record the grant", p.change(), name),
		remedy:  "Pass the error of the write up unchanged, and return on it before changing the rules.",
		before:  p.traceTo(at.op, "when this fails, the error does not stop what follows"),
	}
	if call.IsCall() && !typestate.CanFail(call) {
		f.message = fmt.Sprintf("%s, but %s cannot report that it failed to record the grant", p.change(), name)
		f.remedy = "Make " + call.CalleeName() + " return an error, and return on it before changing the rules."
		f.before = p.traceTo(at.op, "this returns no error")
	}
	return f
}
