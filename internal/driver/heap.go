package driver

import (
	"os"
	"runtime/debug"
)

// limitHeap makes the collector run more often while much IR is linked, and
// returns a function that undoes it. A linked program stays live to the end, at
// some fifteen times the size of its IR, and by default the heap would be twice that.
func limitHeap(irBytes int) (undo func()) {
	const (
		small        = 4 << 20 // about 80,000 lines
		leastPercent = 25
	)
	if irBytes <= small || os.Getenv("GOGC") != "" {
		return func() {}
	}
	previous := debug.SetGCPercent(max(100*small/irBytes, leastPercent))
	return func() { debug.SetGCPercent(previous) }
}
