package valueflow

import (
	"github.com/policylint/policylint/internal/analysis/program"
)

// A frontier is the queue of a walk, and the record of all that was ever in it.
// A program is walked a hundred thousand times, mostly for a few steps, so frontiers are reused.
type frontier struct {
	queue []*Step
	taken int
	seen  map[visit]struct{}
	room  []Step // for the next steps, which are allocated in batches
}

// A visit is a step, as nearly as a walk tells steps apart.
type visit struct {
	value, read      *program.Value
	path             *Path
	recent           int32
	effects, distant bool
}

const (
	// A step that is kept holds its whole batch in memory.
	maxBatch = 64
	// Clearing a frontier costs by its size, which every later walk would pay.
	maxReused = 800
)

func (g *Graph) newFrontier() *frontier {
	n := len(g.frontiers)
	if n == 0 {
		return &frontier{seen: map[visit]struct{}{}}
	}
	f := g.frontiers[n-1]
	g.frontiers = g.frontiers[:n-1]
	return f
}

func (g *Graph) release(f *frontier) {
	if f.size() <= maxReused {
		clear(f.queue)
		clear(f.seen)
		*f = frontier{queue: f.queue[:0], seen: f.seen}
		g.frontiers = append(g.frontiers, f)
	}
}

// size returns how many steps have been added.
func (f *frontier) size() int { return len(f.queue) }

// add queues a copy of s, unless it repeats a visit.
func (f *frontier) add(key visit, s *Step) {
	if f.seen[key] = struct{}{}; len(f.seen) == f.size() {
		return
	}
	if len(f.room) == 0 {
		f.room = make([]Step, min(f.size()/2+2, maxBatch))
	}
	f.room[0] = *s
	f.queue, f.room = append(f.queue, &f.room[0]), f.room[1:]
}

// take returns the oldest step that has not been taken, or nil.
func (f *frontier) take() *Step {
	if f.taken == f.size() {
		return nil
	}
	f.taken++
	return f.queue[f.taken-1]
}
