// Package gctuning paces the garbage collector for a process that lints and then exits.
//
// Lowering makes much garbage and keeps little, so by default the collector would
// run hundreds of times for nothing. A linked program stays live to the end, so by
// default the heap would then be twice what is needed.
package gctuning

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// The heap may grow to this size, if that is within the bounds below.
	comfortable = 200 << 20
	// Bounds on its growth between collections, as for GOGC.
	leastPercent, mostPercent = 25, 400
)

// Pace adapts the collector to the live heap until the process ends, unless the user has set GOGC.
func Pace() {
	if os.Getenv("GOGC") != "" {
		return
	}
	percent := mostPercent
	debug.SetGCPercent(percent)
	go func() {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for range time.Tick(20 * time.Millisecond) {
			metrics.Read(live)
			if next := percentFor(live[0].Value.Uint64()); next != percent {
				percent = next
				debug.SetGCPercent(percent)
			}
		}
	}()
}

// percentFor returns how far a heap with so many live bytes may grow before the next collection.
func percentFor(live uint64) int {
	growth := 100 * (comfortable/float64(max(live, 1)) - 1)
	return int(min(max(growth, leastPercent), mostPercent))
}
