// Nothing but a script shows that the program confines anything.
package main

import (
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"strings"
)

type settings struct {
	Proxy struct {
		AllowedHosts []string `json:"allowed_hosts"`
	} `json:"proxy"`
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

func main() {
	hosts := load("agent.json").Proxy.AllowedHosts
	log.Print(os.WriteFile("/run/squid/hosts", []byte(strings.Join(hosts, "\n")), 0o600))
	log.Print(exec.Command("sh", "-c", `exec bwrap --unshare-net --bind "$PWD" /work agent`).Run())
}
