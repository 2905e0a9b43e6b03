package main

import (
	"log"
	"os"

	"example.com/corpus/aliasing/service-registry/good/denylist"
	"example.com/corpus/aliasing/service-registry/good/skills"
)

func main() {
	list := new(denylist.List)
	list.Block("billing.example.com")
	list.Block("vault.example.com")

	for _, path := range os.Args[1:] {
		if err := skills.Start(path, skills.Services{"version": "1.4", "net": list.Dial}); err != nil {
			log.Fatal(err)
		}
	}
}
