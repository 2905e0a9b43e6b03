// The project only says how much is logged.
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
	data, err := os.ReadFile(path)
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
	if load(filepath.Join(project, "agent.json")).Sandbox.Verbose {
		log.Print("starting")
	}
	if !load("/etc/agent.json").Sandbox.Enabled {
		run = plain
	}
	log.Print(run(project))
}
