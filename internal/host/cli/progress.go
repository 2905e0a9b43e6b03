package cli

import (
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	quietPeriod    = time.Second // a shorter run shows no progress
	redrawInterval = 100 * time.Millisecond
	clearLine      = "\r\x1b[K"
)

// A progress keeps one line of a terminal up to date while the analysis runs.
type progress struct {
	stopped chan struct{}
	drawing sync.WaitGroup

	mu   sync.Mutex
	text string
}

func startProgress(terminal io.Writer) *progress {
	p := &progress{stopped: make(chan struct{}), text: "starting"}
	p.drawing.Go(func() { p.draw(terminal) })
	return p
}

func (p *progress) update(stage string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text = stage
	if total > 0 {
		p.text += fmt.Sprintf(" %d/%d", done, total)
	}
}

// stop returns once the line is cleared.
func (p *progress) stop() {
	close(p.stopped)
	p.drawing.Wait()
}

func (p *progress) draw(terminal io.Writer) {
	shown := ""
	for pause := quietPeriod; ; pause = redrawInterval {
		select {
		case <-p.stopped:
			if shown != "" {
				fmt.Fprint(terminal, clearLine)
			}
			return
		case <-time.After(pause):
		}
		p.mu.Lock()
		text := p.text
		p.mu.Unlock()
		if text != shown {
			fmt.Fprint(terminal, clearLine+"policylint: "+text)
			shown = text
		}
	}
}
