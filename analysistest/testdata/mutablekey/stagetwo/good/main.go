package main

import (
	"flag"
	"log"
	"os"
	"os/exec"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
)

const handoff = "_PENNED_PRESET"

var presets = map[string][]uint16{
	"offline": nil,
	"web":     {80, 443},
	"db":      {5432},
}

func inner(preset string) error {
	ports, ok := presets[preset]
	if !ok {
		return syscall.EINVAL
	}
	var rules []landlock.Rule
	for _, p := range ports {
		rules = append(rules, landlock.ConnectTCP(p))
	}
	if err := landlock.V4.RestrictNet(rules...); err != nil {
		return err
	}
	os.Unsetenv(handoff)
	return syscall.Exec(os.Args[1], os.Args[1:], os.Environ())
}

func main() {
	if preset, ok := os.LookupEnv(handoff); ok {
		log.Fatal(inner(preset))
	}
	preset := flag.String("preset", "offline", "network preset")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("usage: penned [-preset name] /path/to/program [args]")
	}
	cmd := exec.Command("/proc/self/exe", flag.Args()...)
	cmd.Env = append(os.Environ(), handoff+"="+*preset)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}
