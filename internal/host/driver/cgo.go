package driver

import (
	"context"
	"crypto/sha256"
	"fmt"
	"sync"

	"github.com/policylint/policylint/internal/host/driver/golist"
)

// cgo returns what cgo makes of a package. It runs once for all the test variants, and not at all if
// the cache has its output. A failure is never kept, since installing a header may mend it.
func (g *graph) cgo(ctx context.Context, p *golist.Package) ([]golist.Source, error) {
	once, _ := g.cgoRuns.LoadOrStore(p.Dir, sync.OnceValues(func() (sources []golist.Source, err error) {
		key := g.cgoKey(p)
		if g.cache.get(key, &sources) {
			return sources, nil
		}
		if sources, err = g.target.RunCgo(ctx, p, g.cmd.Env); err == nil && key == g.cgoKey(p) {
			g.cache.put(key, sources)
		}
		return sources, err
	}))
	return once.(func() ([]golist.Source, error))()
}

// cgoKey names the folder, as the output does. Like the go command's key, it leaves out the system's headers.
func (g *graph) cgoKey(p *golist.Package) digest {
	whole, _ := hashFiles(p)
	return sha256.Sum256(fmt.Appendf(nil, "cgo %q %q %x", g.target, p.Dir, whole))
}
