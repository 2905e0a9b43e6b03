package driver

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/policylint/policylint/internal/host/driver/golist"
	"github.com/policylint/policylint/internal/host/driver/outline"
)

type digest = [sha256.Size]byte

// unitKeys are the cache keys of a first-party package. They name no first-party folder, so checkouts share their entries.
type unitKeys struct {
	// stable covers the package's own files, but only the declarations of those below it:
	// an edit inside a function costs one package, however many import it.
	stable digest
	// exact covers all the files below it, for a package that rests on an error which declarations do not determine.
	exact digest
}

func (g *graph) unitKeys() map[*node]unitKeys {
	if g.cache == nil {
		return nil
	}
	type sums struct{ whole, declared digest }
	var mu sync.Mutex
	files := make(map[*node]sums, len(g.all))
	inParallel(g.all, func(n *node) {
		whole, declared := hashFiles(n.Package)
		mu.Lock()
		defer mu.Unlock()
		files[n] = sums{whole, declared}
	})

	keys := make(map[*node]unitKeys, len(g.all))
	visible := make(map[*node]digest, len(g.all)) // all that an importer's types depend on
	for _, n := range g.all {
		context := fmt.Appendf(nil, "%q %q %q %t\n", g.target, n.Path(), n.GoVersion(), n.Error != nil)
		var below []byte
		for _, p := range n.Imports {
			declared, exact := visible[g.nodes[p]], keys[g.nodes[p]].exact
			context, below = append(context, declared[:]...), append(below, exact[:]...)
		}
		own := files[n]
		visible[n] = sha256.Sum256(slices.Concat(context, own.declared[:]))
		stable := sha256.Sum256(slices.Concat([]byte("unit"), context, own.whole[:]))
		keys[n] = unitKeys{stable, sha256.Sum256(slices.Concat([]byte("exact"), stable[:], below))}
	}
	return keys
}

// hashFiles returns hashes of a package's files, and of what they declare.
func hashFiles(n *golist.Package) (whole, declared digest) {
	if n.Immutable() {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", n.Dir, n.GoFiles, n.CgoFiles))
		return sum, sum
	}
	// A dependency is seldom edited, and with cgo, comments declare things too.
	isOutlined := n.FirstParty() && len(n.CgoFiles) == 0
	all, outlines := sha256.New(), sha256.New()
	for _, path := range append(n.Sources(), n.Abs(n.HFiles)...) {
		// An unreadable file hashes as empty, which no valid one does; the type checker names it.
		src, _ := os.ReadFile(path)
		hashFile(all, path, src)
		if isOutlined {
			hashFile(outlines, path, outline.Of(src))
		}
	}
	if !isOutlined {
		outlines = all
	}
	return digest(all.Sum(nil)), digest(outlines.Sum(nil))
}

func hashFile(h hash.Hash, path string, content []byte) {
	fmt.Fprintf(h, "%q %d\n", filepath.Base(path), len(content))
	h.Write(content)
}

// resultKey returns the cache key of a batch.
func (g *graph) resultKey(b *batch) digest {
	h, members := sha256.New(), b.members
	fmt.Fprintln(h, "result", g.Strict, members[len(members)-1].config.Digest(), disabledInAll(members), b.extent)
	for _, n := range members {
		h.Write(n.irSum[:])
	}
	return digest(h.Sum(nil))
}
