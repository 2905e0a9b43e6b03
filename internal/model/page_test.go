package model_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/policylint/policylint/internal/model"
)

var update = flag.Bool("update", false, "write docs/libraries.md anew")

const pageHead = `# Supported libraries

<!-- Generated from the models by "go test ./internal/model -update". -->

These packages have [models](models.md), for all their major versions. Code that uses any other is still
analysed, by the [default](models.md#a-call-without-a-model) for a call, and you can add rows of your own.

## Packages

| Models | Describe | Standard library | Other packages |
|---|---|---|---|
`

const programsHead = `
## Programs

A child that one of these starts is a tool. [policy-file](rules/policy-file.md) reads the options on its command line.

| Programs | Options for mounts | Options for the network and for privileges |
|---|---|---|
`

const firewallsNote = `
Commands of iptables, nft, ipset, firewall-cmd, ufw and pfctl are read by [their own table](../internal/model/firewalls.yml), also behind sudo, nsenter, ip netns exec, a container engine's exec or sh -c.
`

func TestPageListsTheLibraries(t *testing.T) {
	const page = "../../docs/libraries.md"
	want := pageHead
	files, _ := filepath.Glob("builtin/*.yml")
	for _, file := range files {
		want += packagesRow(t, file)
	}
	want += programsHead
	for _, l := range model.Launchers() {
		mounts := quoted(l.MountOptions())
		if l.Profile {
			mounts = "its Seatbelt profile"
		}
		want += fmt.Sprintf("| %s | %s | %s |\n", quoted(l.Programs), mounts, quoted(slices.Concat(l.Network, l.Privileges)))
	}
	want += firewallsNote
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(page); err != nil || string(got) != want {
		t.Errorf("%s is out of date (%v); run this test with -update", page, err)
	}
}

// packagesRow describes a file of models by its first comment and the packages that it names.
func packagesRow(t *testing.T, file string) string {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var content struct{ Models []struct{ Packages []string } }
	if err := yaml.Unmarshal(data, &content); err != nil {
		t.Fatal(err)
	}
	standard, other := map[string]bool{}, map[string]bool{}
	for _, row := range content.Models {
		for _, path := range row.Packages {
			if root, _, _ := strings.Cut(path, "/"); strings.Contains(root, ".") || strings.HasPrefix(path, "*/") {
				other[model.Unversioned(path)] = true
			} else if path != "*" && path != "builtin" {
				standard[path] = true
			}
		}
	}
	comment, _, _ := strings.Cut(strings.TrimPrefix(string(data), "# "), "\n")
	return fmt.Sprintf("| [%s](../internal/model/%s) | %s | %s | %s |\n", strings.TrimSuffix(filepath.Base(file), ".yml"), filepath.ToSlash(file),
		strings.TrimSuffix(comment, "."), quoted(slices.Sorted(maps.Keys(standard))), quoted(slices.Sorted(maps.Keys(other))))
}

func quoted(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return "`" + strings.Join(words, "`, `") + "`"
}
