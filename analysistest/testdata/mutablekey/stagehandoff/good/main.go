package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
)

const handoff = "_BOX_PROFILE"

var profiles = map[string][]uint16{
	"offline": nil,
	"web":     {80, 443},
	"db":      {5432},
}

func enter(profile string, argv []string) error {
	ports, ok := profiles[profile]
	if !ok {
		return fmt.Errorf("no profile %q", profile)
	}
	var rules []landlock.Rule
	for _, p := range ports {
		rules = append(rules, landlock.ConnectTCP(p))
	}
	if err := landlock.V4.RestrictNet(rules...); err != nil {
		return err
	}
	bin, err := exec.LookPath(argv[0])
	if err != nil {
		return err
	}
	os.Unsetenv(handoff)
	return syscall.Exec(bin, argv, os.Environ())
}

func main() {
	if profile := os.Getenv(handoff); profile != "" {
		log.Fatal(enter(profile, os.Args[1:]))
	}
	profile := flag.String("profile", "offline", "network profile")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("nothing to run")
	}
	cmd := exec.Command("/proc/self/exe", flag.Args()...)
	cmd.Env = append(os.Environ(), handoff+"="+*profile)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}
