package main

import "net/http"

func timed(f func()) { f() }

// One helper runs both callbacks, each for its own caller.
func init() {
	timed(func() { runs() }) // want at set-up
	http.HandleFunc("/timed", func(http.ResponseWriter, *http.Request) {
		timed(func() { runs() }) // want live
	})
}
