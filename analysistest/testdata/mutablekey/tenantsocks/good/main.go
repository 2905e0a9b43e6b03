package main

import (
	"log"
	"net/netip"
	"os"

	"example.com/corpus/mutablekey/tenantsocks/good/egress"
	"example.com/corpus/mutablekey/tenantsocks/good/ident"
)

func main() {
	r := egress.Relay{
		Who:   ident.Local{Accounts: map[uint32]string{5001: "acme"}},
		Plans: map[string][]netip.Prefix{"acme": {netip.MustParsePrefix("198.51.100.0/24")}},
	}
	if err := r.Serve(os.Stdin); err != nil {
		log.Fatal(err)
	}
}
