// Command gate has a switch in its own environment, which it reads for each request.
package main

import (
	"log"
	"net/http"
	"net/http/httputil"
	"os"
)

var isOpen = func() bool {
	return os.Getenv("GATE_OPEN") == "1" // want "key-env"
}

type egress struct{ allowed map[string]bool }

func (e *egress) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !isOpen() && !e.allowed[r.Host] {
		http.Error(w, "denied", http.StatusForbidden)
		return
	}
	new(httputil.ReverseProxy).ServeHTTP(w, r)
}

func main() {
	log.Fatal(http.ListenAndServe("127.0.0.1:3128", &egress{map[string]bool{os.Args[1]: true}}))
}
