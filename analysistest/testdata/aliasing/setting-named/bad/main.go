// A setting in the project chooses the runner that confines nothing.
package main

import (
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

type sandboxSettings struct {
	Enabled bool `json:"enabled"`
	Verbose bool `json:"verbose"`
}

type settings struct {
	Sandbox sandboxSettings `json:"sandbox"`
}

func load(path string) (s settings) {
	data, err := os.ReadFile(path) // want "policy-file"
	if err != nil {
		log.Fatal(err)
	}
	if err := json.Unmarshal(data, &s); err != nil {
		log.Fatal(err)
	}
	return s
}

func plain(dir string) error { return exec.Command("agent", dir).Run() }

func jailed(dir string) error {
	return exec.Command("bwrap", "--unshare-net", "--bind", dir, dir, "agent").Run()
}

func main() {
	project, _ := os.Getwd()
	run := jailed
	if !load(filepath.Join(project, "agent.json")).Sandbox.Enabled {
		run = plain
	}
	log.Print(run(project))
}
