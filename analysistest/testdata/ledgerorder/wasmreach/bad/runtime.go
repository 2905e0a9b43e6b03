package wasmreach

import (
	"context"
	"fmt"
	"log"
	"net"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	bolt "go.etcd.io/bbolt"
)

type Decision struct {
	Module string
	Port   uint32
}

type Runtime struct {
	db   *bolt.DB
	mu   sync.RWMutex
	open map[Decision]bool
}

func New(db *bolt.DB) *Runtime { return &Runtime{db: db, open: map[Decision]bool{}} }

func (rt *Runtime) connect(ctx context.Context, m api.Module, port uint32) uint32 {
	rt.mu.RLock()
	ok := rt.open[Decision{m.Name(), port}]
	rt.mu.RUnlock()
	if !ok {
		return 13
	}
	c, err := net.Dial("tcp", fmt.Sprintf("localhost:%d", port))
	if err != nil {
		return 5
	}
	c.Close()
	return 0
}

func (rt *Runtime) Run(ctx context.Context, name string, wasm []byte) error {
	r := wazero.NewRuntime(ctx)
	defer r.Close(ctx)
	if _, err := r.NewHostModuleBuilder("net").NewFunctionBuilder().WithFunc(rt.connect).Export("connect").Instantiate(ctx); err != nil {
		return err
	}
	_, err := r.InstantiateWithConfig(ctx, wasm, wazero.NewModuleConfig().WithName(name))
	return err
}

// Follow applies the operator's decisions until the channel closes.
func (rt *Runtime) Follow(decisions <-chan Decision) {
	for d := range decisions {
		err := rt.db.Update(func(tx *bolt.Tx) error {
			b, err := tx.CreateBucketIfNotExists([]byte("grants"))
			if err != nil {
				return err
			}
			return b.Put(fmt.Appendf(nil, "%s/%d", d.Module, d.Port), []byte{1})
		})
		if err != nil {
			log.Printf("store %v: %v", d, err)
		}
		rt.mu.Lock()
		rt.open[d] = true // want "ledger-unchecked"
		rt.mu.Unlock()
	}
}
