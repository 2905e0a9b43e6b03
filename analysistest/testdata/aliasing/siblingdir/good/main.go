// Command jobwrap runs a scheduled job under Landlock.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	ll "github.com/landlock-lsm/go-landlock/landlock"
)

const (
	workDir = "/srv/jobs/work"
	confDir = "/srv/jobs/work-conf"
)

func portRules() ([]ll.Rule, error) {
	text, err := os.ReadFile(filepath.Join(confDir, "allowed-ports"))
	if err != nil {
		return nil, err
	}
	var rules []ll.Rule
	for _, field := range strings.Fields(string(text)) {
		n, err := strconv.ParseUint(field, 10, 16)
		if err != nil {
			return nil, fmt.Errorf("allowed-ports: %w", err)
		}
		rules = append(rules, ll.ConnectTCP(uint16(n)))
	}
	return rules, nil
}

func main() {
	rules, err := portRules()
	if err != nil {
		log.Fatal(err)
	}
	rules = append(rules, ll.RODirs("/usr", "/lib", confDir), ll.RWDirs(workDir))
	if err := ll.V5.Restrict(rules...); err != nil {
		log.Fatal(err)
	}
	job := exec.Command(os.Args[1], os.Args[2:]...)
	job.Dir = workDir
	job.Stdin, job.Stdout, job.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := job.Run(); err != nil {
		log.Fatal(err)
	}
	if summary, err := os.ReadFile(filepath.Join(workDir, "summary.txt")); err == nil {
		fmt.Printf("%s\n", summary)
	}
}
