// Only a subcommand that prints it reads the project.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
)

type sandbox struct {
	AllowedHosts []string `json:"allowed_hosts"`
}

func fromProject() (s sandbox) {
	data, _ := os.ReadFile("agent.json")
	json.Unmarshal(data, &s)
	return s
}

func main() {
	if os.Args[1] == "show" {
		fmt.Println(fromProject().AllowedHosts)
		return
	}
	log.Print(exec.Command("docker", "run", "-v", "./:/work", "agent").Run())
}
