package main

import (
	"log"
	"net/netip"
	"os"

	"example.com/corpus/mutablekey/tenantsocks/bad/egress"
	"example.com/corpus/mutablekey/tenantsocks/bad/ident"
)

func main() {
	r := egress.Relay{
		Who:   ident.Local{},
		Plans: map[string][]netip.Prefix{"acme": {netip.MustParsePrefix("198.51.100.0/24")}},
	}
	if err := r.Serve(os.Stdin); err != nil {
		log.Fatal(err)
	}
}
