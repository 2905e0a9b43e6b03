// Command coder runs a coding agent on a repository.
package main

import (
	"flag"
	"log"
	"os"
	"os/exec"

	"example.com/corpus/aliasing/workdirconf/good/egress"
	"example.com/corpus/aliasing/workdirconf/good/settings"
)

func main() {
	repo := flag.String("repo", "/srv/checkout", "repository to work on")
	flag.Parse()

	network, err := settings.Load("/var/lib/coder")
	if err != nil {
		log.Fatal(err)
	}
	proxyURL, err := egress.Listen(network)
	if err != nil {
		log.Fatal(err)
	}
	agent := exec.Command(flag.Arg(0), flag.Args()[1:]...)
	agent.Dir = *repo
	agent.Env = append(os.Environ(), "HTTP_PROXY="+proxyURL)
	agent.Stdin, agent.Stdout, agent.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := agent.Run(); err != nil {
		log.Fatal(err)
	}
}
