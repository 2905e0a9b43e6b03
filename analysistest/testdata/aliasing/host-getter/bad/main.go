package main

import (
	"log"
	"os"

	"example.com/corpus/aliasing/host-getter/bad/ext"
	"example.com/corpus/aliasing/host-getter/bad/netguard"
)

func main() {
	guard := netguard.New("api.example.com", "docs.example.com")
	for _, path := range os.Args[1:] {
		if err := ext.Start(path, guard); err != nil {
			log.Fatal(err)
		}
	}
}
