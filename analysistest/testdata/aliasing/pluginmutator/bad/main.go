// Command collectord loads metric collectors from shared objects.
package main

import (
	"flag"
	"fmt"
	"log"
	"plugin"

	"example.com/corpus/aliasing/pluginmutator/bad/acl"
)

func start(path string, list *acl.List) error {
	so, err := plugin.Open(path)
	if err != nil {
		return err
	}
	sym, err := so.Lookup("Collect")
	if err != nil {
		return err
	}
	collect, ok := sym.(func(*acl.List) error)
	if !ok {
		return fmt.Errorf("%s: Collect has type %T", path, sym)
	}
	return collect(list) // want "policy-shared"
}

func main() {
	so := flag.String("collector", "collector.so", "shared object")
	flag.Parse()
	list := acl.New()
	for _, target := range flag.Args() {
		list.Put(target)
	}
	if err := start(*so, list); err != nil {
		log.Fatal(err)
	}
}
