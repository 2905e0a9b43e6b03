// A setting that is named for egress is read from the project before the agent starts.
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
	data, _ := os.ReadFile("agent.json") // want "policy-file"
	json.Unmarshal(data, &s)
	return s
}

func main() {
	if os.Args[1] == "show" {
		return
	}
	fmt.Println(fromProject().AllowedHosts)
	log.Print(exec.Command("docker", "run", "-v", "./:/work", "agent").Run())
}
