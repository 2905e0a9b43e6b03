package main

import (
	"net"
	"net/http"
)

func timed(f func()) { f() }

// One helper runs both callbacks, each for its own caller.
func init() {
	timed(func() { runs() }) // want at set-up
	http.HandleFunc("/timed", func(http.ResponseWriter, *http.Request) {
		timed(func() { runs() }) // want live
	})
}

type Command struct{ Run func() }

// A stored function that goes on to open the program for requests is a subcommand.
var Serve = &Command{Run: func() {
	runs() // want at set-up
	net.Listen("unix", "control")
}}
