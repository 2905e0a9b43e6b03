package main

import (
	"log"
	"net/http"
	"os"

	"github.com/dop251/goja"

	"example.com/corpus/ledgerorder/learning-mode-callback/bad/netguard"
	"example.com/corpus/ledgerorder/learning-mode-callback/bad/toggles"
)

func main() {
	script, err := os.ReadFile("/opt/workflows/nightly.js")
	if err != nil {
		log.Fatal(err)
	}
	guard := &netguard.Guard{Endpoints: []string{"api.example.com:443"}}
	board := toggles.Board{}
	board.Subscribe("learning", func(on bool) error {
		guard.SetLearning(on) // want "ledger-missing"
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
