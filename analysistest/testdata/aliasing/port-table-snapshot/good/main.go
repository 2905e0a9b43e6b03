package main

import (
	"log"
	"os"

	"example.com/corpus/aliasing/port-table-snapshot/good/acl"
	"example.com/corpus/aliasing/port-table-snapshot/good/toolkit"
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
	if err := tool.Run(toolkit.Env{Endpoints: table.Snapshot(), Dial: table.Dial}); err != nil {
		log.Fatal(err)
	}
}
