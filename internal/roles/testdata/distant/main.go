// The program starts a sandbox. That speaks for the table by which it relays a client's request, and not for that of its own downloads.
package main

import (
	"net/http"
	"os"

	"github.com/policylint/policylint/internal/roles/testdata/distant/launch"
	"github.com/policylint/policylint/internal/roles/testdata/distant/relay"
	"github.com/policylint/policylint/internal/roles/testdata/distant/update"
)

func fetch(u *update.T) { u.Fetch(os.Args[1]) }

func start(t *relay.T, u *update.T) {
	fetch(u)
	go http.ListenAndServe("localhost:3128", t)
	launch.Run()
}

func main() { start(new(relay.T), new(update.T)) }
