package main

import (
	"log"
	"os"

	"example.com/corpus/aliasing/private-view/bad/hostdb"
	"example.com/corpus/aliasing/private-view/bad/sandbox"
)

func main() {
	db, err := hostdb.Build("pkg.example.com", "api.example.com")
	if err != nil {
		log.Fatal(err)
	}
	go func() { log.Fatal(sandbox.ServeProxy(db.Allowed)) }()
	if err := sandbox.Run(os.Args[1:], db.File); err != nil {
		log.Fatal(err)
	}
}
