// Command layered counts the layers that it could apply before it runs a program.
package main

import (
	"log"
	"os"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
)

func restrict() (int, error) {
	if err := landlock.V3.RestrictPaths(landlock.RODirs("/usr")); err != nil {
		return 0, err
	}
	return 1, nil
}

func main() {
	layers, err := restrict()
	log.Print(layers, err)
	if layers < 1 {
		os.Exit(1)
	}
	log.Fatal(syscall.Exec(os.Args[1], os.Args[1:], nil))
}
