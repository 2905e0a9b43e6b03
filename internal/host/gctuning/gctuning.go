// Package gctuning paces the garbage collector for a process that lints and then exits.
//
// Lowering makes much garbage and keeps little, so by default the collector would
// run hundreds of times for nothing. A linked program stays live to the end, so by
// default the heap would then be twice what is needed.
package gctuning

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// The heap may grow to this size, if that is within the bounds below.
	comfortable = 200 << 20
	// Bounds on its growth between collections, as for GOGC.
	leastPercent, mostPercent = 25, 400
	// From this size on, a collection takes so long that the heap may double between two.
	large = 400 << 20
)

// Pace adapts the collector to the live heap until the process ends, unless the user has set GOGC.
func Pace() {
	if os.Getenv("GOGC") != "" {
		return
	}
	adapt(struct{}{})
}

// adapt sets the pace for what the last collection left, and runs again after the next.
func adapt(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(percentFor(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*byte), adapt, struct{}{})
}

// percentFor returns how far a heap with so many live bytes may grow before the next collection.
func percentFor(live uint64) int {
	if live >= large {
		return 100
	}
	growth := 100 * (comfortable/float64(max(live, 1)) - 1)
	return int(min(max(growth, leastPercent), mostPercent))
}
