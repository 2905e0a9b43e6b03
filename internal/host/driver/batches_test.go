package driver_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/rule/finding"
	"github.com/policylint/policylint/internal/testutil/fixture"
)

// secondCommand has a flaw of its own. It also shares a library with the first, whose flaw it does not show.
const secondCommand = `package main

import (
	_ "example.com/app/common"
	"example.com/app/rules"
	"example.com/app/runner"
)

type EgressTable struct{ hosts map[int]map[string]bool }

func (t *EgressTable) AllowHost(pid int, host string) bool {
	return t.hosts[pid][host] // want key-pid
}

var Tool runner.Tool

func main() { runner.Start(Tool, new(rules.Rules)) }
`

func TestProgramsLinkedTogetherGiveTheFindingsThatTheyGiveApart(t *testing.T) {
	t.Parallel()
	tree := fixture.Runtime(t)
	const shared = 70 // files, enough for one batch
	for i := range shared {
		tree.Write(fmt.Sprintf("common/p%d/p.go", i), "package p\n")
	}
	tree.Write("common/common.go", "package common\n"+repeat(shared, `import _ "example.com/app/common/p%[1]d" // %[2]d`))
	tree.Write("common.go", "package main\n\nimport _ \"example.com/app/common\"\n")
	tree.Write("second/main.go", secondCommand)

	lint := func(patterns ...string) (found []string, batches int) {
		result := run(t, driver.Request{Dir: tree.Dir, Patterns: patterns, Progress: func(stage string, _, total int) {
			if stage == "checking" {
				batches = total
			}
		}})
		expectErrors(t, result)
		return sites(tree, result), batches
	}
	together, batches := lint("./...")
	if batches != 1 {
		t.Errorf("the commands are checked in %d batches, want 1", batches)
	}
	tree.Expect(together)

	tree.Write("common/common.go", "package common\n")
	apart, batches := lint(".", "./second", "./egress", "./gate", "./rules", "./runner", "./wire")
	if batches != 2 {
		t.Errorf("with little to share, the commands are checked in %d batches, want 2", batches)
	}
	if !slices.Equal(together, apart) {
		t.Errorf("got %q together, and %q apart", together, apart)
	}
}

// leakingCommand gives its tool the table that deciding enforces, in another process.
const (
	sharedTable = "package common\n\nvar Hosts = map[string]bool{}\n"

	decidingCommand = `package main

import (
	"errors"
	"net"
	"os"

	"example.com/app/common"
)

func dialEgress(host string) (net.Conn, error) {
	if !common.Hosts[host] {
		return nil, errors.New("denied")
	}
	return net.Dial("tcp", host)
}

func main() { dialEgress(os.Args[1]) }
`

	leakingCommand = `package main

import "example.com/app/common"

type Tool interface{ Run(hosts map[string]bool) error }

var tool Tool

func main() { tool.Run(common.Hosts) }
`
)

func TestAFindingThatJoinsTwoProgramsIsDoubtful(t *testing.T) {
	t.Parallel()
	tree := fixture.New(t, "-- go.mod --\nmodule example.com/app\ngo 1.24\n")
	const shared = 70 // files, enough for one batch
	for i := range shared {
		tree.Write(fmt.Sprintf("common/p%d/p.go", i), "package p\n")
	}
	tree.Write("common/common.go", "package common\n"+repeat(shared, `import _ "example.com/app/common/p%[1]d" // %[2]d`))
	tree.Write("common/hosts.go", sharedTable)
	tree.Write("deciding/main.go", decidingCommand)
	tree.Write("leaking/main.go", leakingCommand)

	result := run(t, driver.Request{Dir: tree.Dir})
	expectErrors(t, result)
	if len(result.Findings) != 1 || result.Findings[0].Confidence != finding.ConfidenceLow {
		t.Errorf("got %v, want one finding of low confidence", result.Findings)
	}
}
