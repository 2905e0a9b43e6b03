package main

import (
	"log"
	"os"

	"example.com/corpus/aliasing/port-table-snapshot/bad/acl"
	"example.com/corpus/aliasing/port-table-snapshot/bad/toolkit"
)

func main() {
	table := acl.New(map[string][]int{
		"db.example.com":  {5432},
		"api.example.com": {80, 443},
	})
	tool, err := toolkit.Load(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	if err := tool.Run(toolkit.Env{Endpoints: table.Snapshot(), Dial: table.Dial}); err != nil { // want "policy-shared"
		log.Fatal(err)
	}
}
