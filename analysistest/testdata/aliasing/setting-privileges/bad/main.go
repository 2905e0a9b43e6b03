package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
)

type settings struct {
	Privileged bool
	Mounts     []string
	Sandbox    bool
	Name       string
}

func main() {
	dir, _ := os.Getwd()
	data, _ := os.ReadFile(filepath.Join(dir, "agent.json")) // want "policy-file"
	var s settings
	json.Unmarshal(data, &s)
	args := []string{"run", "--network=none", "-v", dir + ":/w"}
	if s.Privileged {
		args = append(args, "--privileged")
	}
	exec.Command("docker", append(args, "sandbox-image")...).Run()
}

type sandbox struct{}
