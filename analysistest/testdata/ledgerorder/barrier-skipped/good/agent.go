// Package agent assembles the network side of a runtime.
package agent

import (
	"net"

	"example.com/corpus/ledgerorder/barrier-skipped/good/egress"
	"example.com/corpus/ledgerorder/barrier-skipped/good/escalate"
)

// New returns the dial function for a guest and the coordinator for its operator.
func New(j escalate.Journal) (func(addr string) (net.Conn, error), *escalate.Coordinator) {
	d := new(egress.Dialer)
	return d.Dial, &escalate.Coordinator{Rules: d, Journal: j}
}
