package main

import (
	"context"
	"encoding/json"
	"log"
	"net"
	"os"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/tetratelabs/wazero"
)

const settingsPath = "/etc/wasmports/settings.json"

type settings struct {
	AllowedPorts []uint32 `json:"allowed_ports"`
}

var current atomic.Pointer[settings]

func refresh() error {
	raw, err := os.ReadFile(settingsPath)
	if err != nil {
		return err
	}
	next := new(settings)
	if err := json.Unmarshal(raw, next); err != nil {
		return err
	}
	current.Store(next)
	return nil
}

func poll() {
	var seen time.Time
	for range time.Tick(5 * time.Second) {
		st, err := os.Stat(settingsPath)
		if err != nil || !st.ModTime().After(seen) {
			continue
		}
		seen = st.ModTime()
		if err := refresh(); err != nil { // want "ledger-missing"
			log.Printf("keeping old settings: %v", err)
		}
	}
}

func knock(_ context.Context, port uint32) uint32 {
	if !slices.Contains(current.Load().AllowedPorts, port) {
		return uint32(syscall.EACCES)
	}
	c, err := net.Dial("tcp", net.JoinHostPort("localhost", strconv.Itoa(int(port))))
	if err != nil {
		return uint32(syscall.ECONNREFUSED)
	}
	c.Close()
	return 0
}

func main() {
	if err := refresh(); err != nil {
		log.Fatal(err)
	}
	go poll()
	ctx := context.Background()
	rt := wazero.NewRuntime(ctx)
	defer rt.Close(ctx)
	if _, err := rt.NewHostModuleBuilder("env").NewFunctionBuilder().WithFunc(knock).Export("knock").Instantiate(ctx); err != nil {
		log.Fatal(err)
	}
	code, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	mod, err := rt.Instantiate(ctx, code)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := mod.ExportedFunction("serve").Call(ctx); err != nil {
		log.Fatal(err)
	}
}
