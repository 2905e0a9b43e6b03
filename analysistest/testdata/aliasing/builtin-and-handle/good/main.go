package main

import (
	"fmt"
	"log"
	"os"

	"example.com/corpus/aliasing/builtin-and-handle/good/egress"
	"example.com/corpus/aliasing/builtin-and-handle/good/tools"
)

func main() {
	rules := &egress.Rules{Hosts: []string{"docs.example.com", "status.example.com"}}
	planner := &tools.Plugin{Path: "agent-plan"}
	planner.Configure(rules)
	available := map[string]tools.Tool{"probe": tools.NewProbeTool(rules), "plan": planner}

	tool, ok := available[os.Args[1]]
	if !ok {
		log.Fatalf("unknown tool %q", os.Args[1])
	}
	out, err := tool.Call(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(out)
}
