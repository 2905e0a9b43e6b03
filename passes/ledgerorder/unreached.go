package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/ledger"
)

// unreached finds an install that no explored path runs, although no branch rules it out.
// With no record before it in the source, it is reported as unrecorded. Otherwise it is reported, with low confidence, as not checked.
func unreached(p *proof) *flaw {
	if len(p.arrivals) > 0 || p.explorer.RulesOut(p.install.At) {
		return nil
	}
	i := slices.IndexFunc(p.records, func(op *ledger.Op) bool {
		return valueflow.Precedes(op.At, p.install.At) || p.install.At.Frame.Has(op.At.Value)
	})
	if i < 0 {
		return unrecordedFlaw(p)
	}
	record := p.records[i]
	return &flaw{
		rule:     "ledger-missing",
		record:   record,
		doubtful: true,
		message:  fmt.Sprintf("%s on a path that could not be followed, so it is unchecked whether %s records the grant first", p.change(), p.recordName(record)),
		remedy:   "Call the record and the change one after the other from the same function, and return between them on an error.",
		before:   p.traceTo(record, "the record is written here"),
	}
}
