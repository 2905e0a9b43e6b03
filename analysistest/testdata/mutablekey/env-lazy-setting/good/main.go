package main

import (
	"context"
	"log"
	"os"
	"plugin"

	"example.com/corpus/mutablekey/env-lazy-setting/good/netguard"
	"example.com/corpus/mutablekey/env-lazy-setting/good/settings"
)

func main() {
	guard := &netguard.Dialer{
		Level: settings.String("AGENT_TRUST", "low"),
		Allow: map[string][]string{
			"low":  {"docs.example.com"},
			"high": append([]string{"docs.example.com"}, os.Args[2:]...),
		},
	}
	lib, err := plugin.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	sym, err := lib.Lookup("Run")
	if err != nil {
		log.Fatal(err)
	}
	run := sym.(func(context.Context, netguard.DialFunc) error)
	if err := run(context.Background(), guard.DialContext); err != nil {
		log.Fatal(err)
	}
}
