// Package cfg names places with at, and asks about them with the other empty functions.
package cfg

func at(name string) {}

func dominatedBy()  {}
func precededBy()   {}
func controlledBy() {}
func underAll()     {}
func loops()        {}

func diamond(a bool) {
	at("top")
	if a {
		at("left")
		dominatedBy()  // want left, top
		controlledBy() // want a
	} else {
		at("right")
		precededBy()   // want right, top
		controlledBy() // want !a
	}
	dominatedBy()  // want top
	precededBy()   // want left, right, top
	controlledBy() // want none
	loops()        // want none
	at("bottom")
}

func earlyReturn(a, b bool) {
	if a {
		at("gone")
		return
	}
	at("stayed")
	controlledBy() // want !a
	if b {
		controlledBy() // want b
		underAll()     // want !a, b
	}
	dominatedBy() // want stayed
	precededBy()  // want stayed
}

func shortCircuit(a, b, c bool) {
	if a || b {
		controlledBy() // want a, b
		underAll()     // want !a, a, b
	}
	if a && c {
		controlledBy() // want c
		underAll()     // want a, c
	}
}

// Neither way into the cycle dominates the other, so it is no natural loop.
func irreducible(a, b bool) {
	at("top")
	if a {
		goto second
	}
first:
	at("first")
second:
	dominatedBy() // want top
	loops()       // want none
	if b {
		goto first
	}
}

func counted(n int, list []string, set map[string]bool) {
	for i := 0; i < n; i++ {
		precededBy()  // want later
		dominatedBy() // want none
		loops()       // want bounded
		if set["x"] {
			at("later")
		}
	}
}

func ranged(n int, list []string, set map[string]bool) {
	for range n {
		loops() // want bounded
	}
	for range list {
		for range set {
			loops() // want bounded in bounded
		}
		loops() // want bounded
	}
	loops() // want none
}

// Each turn of an open loop stands alone.
func server(requests chan []string, a bool) {
	at("start")
	for request := range requests {
		precededBy() // want start
		loops()      // want open
		for range request {
			loops() // want bounded in open
		}
		if a {
			at("later")
		}
	}
}

func forever(a bool) {
	for {
		loops() // want open
		if a {
			continue
		}
		controlledBy() // want !a
	}
}
