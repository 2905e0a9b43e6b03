package constants

import "os"

func ints(n int) {}

const read, write = 1, 2

var (
	fixed    = 7
	assigned = 1
)

func expressions(a bool, unknown int) {
	ints(read | write) // want [3]
	ints(fixed)        // want [7]
	ints(assigned)     // want [] and others
	ints(unknown)      // want [] and others
	ints(os.Getpid())  // want [] and others
	assigned = 2

	flags := read
	if a {
		flags |= 8
	}
	ints(flags)             // want [1 9]
	ints(flags << 4)        // want [16 144]
	ints(flags&^read - 1)   // want [-1 7]
	ints(int(uint8(flags))) // want [1 9]
	if a {
		flags = unknown
	}
	ints(flags) // want [1 9] and others
}

func plusOne(n int) int { return n + 1 }

func calls() {
	ints(plusOne(10)) // want [11]
	ints(plusOne(20)) // want [21]
	callee(4)
	callee(5)
}

func callee(n int) {
	ints(n * 2) // want [8 10]
}

func captured() func() {
	n := plusOne(2)
	return func() {
		ints(n) // want [3]
	}
}

func endless(n int) int { return endless(n) }

func unbounded() {
	ints(endless(1)) // want [] and others
}
