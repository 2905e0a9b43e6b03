// The agent's container has no route out, and the project's settings give only the command that runs in it.
package main

import (
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

type config struct {
	Args []string `json:"args"`
}

func load(path string) (c config, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	err = json.Unmarshal(data, &c)
	return c, err
}

func arguments(project string, c config) []string {
	args := []string{"run", "--network", "none", "-v", project + ":/work"}
	args = append(args, "agent")
	return append(args, c.Args...)
}

func run(args []string) error { return exec.Command("docker", args...).Run() }

func main() {
	project, _ := os.Getwd()
	c, err := load(filepath.Join(project, ".box.json"))
	if err != nil {
		log.Fatal(err)
	}
	log.Print(run(arguments(project, c)))
}
