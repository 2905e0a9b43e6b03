package main

import (
	"fmt"
	"log"
	"net/http"
	"os"
	"sync"

	"github.com/dop251/goja"

	"example.com/corpus/ledgerorder/learning-mode-callback/good/netguard"
	"example.com/corpus/ledgerorder/learning-mode-callback/good/toggles"
)

func main() {
	script, err := os.ReadFile("/opt/workflows/nightly.js")
	if err != nil {
		log.Fatal(err)
	}
	journal, err := os.OpenFile("/var/lib/workflows/journal", os.O_WRONLY|os.O_APPEND|os.O_CREATE|os.O_SYNC, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	guard := &netguard.Guard{Endpoints: []string{"api.example.com:443"}}
	board := toggles.Board{}
	var mu sync.Mutex
	board.Subscribe("learning", func(on bool) error {
		mu.Lock()
		defer mu.Unlock()
		if _, err := fmt.Fprintf(journal, "nightly.js learning=%t\n", on); err != nil {
			return err
		}
		guard.SetLearning(on)
		return nil
	})
	go func() { log.Fatal(http.ListenAndServe("localhost:9090", board)) }()

	vm := goja.New()
	if err := vm.Set("connect", guard.Dial); err != nil {
		log.Fatal(err)
	}
	if _, err := vm.RunString(string(script)); err != nil {
		log.Fatal(err)
	}
}
