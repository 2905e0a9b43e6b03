package exits

import (
	"log"
	"os"
)

func ints(n int) {}
func runs()      {}

func fatal(a bool) {
	n := 1
	if a {
		n = 2
		log.Fatal("stop")
		runs() // want false
	}
	runs()  // want true
	ints(n) // want [1]
}

func die()     { os.Exit(1) }
func giveUp()  { die() }
func explode() { panic("stop") }

func mayDie(a bool) {
	if a {
		die()
	}
}

func recovers() {
	defer func() { recover() }()
	panic("stop")
}

func wrappers(a, b bool) {
	if a {
		giveUp()
		runs() // want false
	}
	if b {
		explode()
		if a {
			runs() // want false
		}
	}
	mayDie(a)
	recovers()
	go die()
	defer os.Exit(0)
	runs() // want true
}
