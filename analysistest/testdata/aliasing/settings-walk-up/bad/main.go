// The settings are found above the working directory, and another program enforces them.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

type settings struct {
	Network struct {
		AllowedDomains []string `json:"allowed_domains"`
	} `json:"network"`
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

func findRoot() string {
	dir, _ := os.Getwd()
	for dir != "/" {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

type sandboxMount struct{ host, guest string }

func main() {
	root := findRoot()
	s := load(filepath.Join(root, ".box", "settings.json"))
	log.Print(os.WriteFile("/run/squid/domains", []byte(strings.Join(s.Network.AllowedDomains, "\n")), 0o600))
	args := []string{"run", "--network", "egress"}
	for _, m := range []sandboxMount{{root, "/work"}} {
		args = append(args, "--mount", fmt.Sprintf("type=bind,source=%s,target=%s", m.host, m.guest))
	}
	log.Print(exec.Command("docker", append(args, "agent")...).Run())
}
