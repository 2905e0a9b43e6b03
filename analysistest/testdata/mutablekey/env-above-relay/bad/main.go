// The handler passes the variable to the decision for each request.
package main

import (
	"log"
	"net"
	"net/http"
	"os"
	"slices"
)

type egressPolicy struct{ allowed []string }

func (p *egressPolicy) allows(host, stage string) bool {
	if stage == "build" { // want "key-env"
		return true
	}
	return slices.Contains(p.allowed, host)
}

// serveJob judges the connections of one job, under the stage that it has begun with.
func (p *egressPolicy) serveJob(hosts <-chan string, stage string) {
	for host := range hosts {
		if p.allows(host, os.Getenv("STAGE")) {
			net.Dial("tcp", host+":443")
		}
	}
}

func (p *egressPolicy) beginJob(stage string) { p.serveJob(requested, stage) }

var requested = make(chan string)

func main() {
	p := &egressPolicy{os.Args[1:]}
	http.HandleFunc("/jobs", func(http.ResponseWriter, *http.Request) { p.beginJob(os.Getenv("STAGE")) })
	http.HandleFunc("/", func(_ http.ResponseWriter, r *http.Request) { requested <- r.URL.Hostname() })
	log.Print(http.ListenAndServe(":3128", nil))
}
