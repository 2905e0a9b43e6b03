package ledgerorder

import (
	"fmt"

	"github.com/policylint/policylint/internal/roles/ledger"
)

// volatile finds a record that a crash at the time of the install would lose.
func volatile(p *proof) *flaw {
	at, ok := p.arrival(pending, flushed)
	if !ok {
		return nil
	}
	why, remedy := "is not synced to disk", "Call Sync on the file after the write, and check its error; or open the file with os.O_SYNC."
	switch kind := at.op.Kind; {
	case kind == ledger.Remembers:
		why, remedy = "is only in memory", "Append the record to a file and Sync it, or commit it to a database."
	case kind == ledger.Queues:
		why, remedy = "is still in a queue", "Write the record in this goroutine, or wait for the writer to report that it is synced."
	case kind == ledger.Stages && at.stage == flushed:
		why, remedy = "is committed with NoSync set", "Leave NoSync off, or call Sync on the database after the commit."
	case kind == ledger.Stages:
		why, remedy = "is in a transaction that has not committed", "Commit first, check the error, and change the rules after that."
	case kind != ledger.WritesFile && at.stage == pending:
		why, remedy = "is still in a buffer", "Flush the buffer, then Sync the file, and check both errors."
	}
	return &flaw{
		rule:    "ledger-volatile",
		record:  at.op,
		message: fmt.Sprintf("%s while the record from %s %s, so a crash can lose it", p.change(), p.recordName(at.op), why),
		remedy:  remedy,
		before:  p.traceTo(at.op, "this "+at.op.Kind.String()),
	}
}
