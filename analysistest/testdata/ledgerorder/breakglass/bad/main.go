package main

import (
	"encoding/json"
	"flag"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"example.com/corpus/ledgerorder/breakglass/bad/egress"
)

func main() {
	job := flag.String("job", "", "CI job id")
	flag.Parse()
	journal, err := os.OpenFile("/var/lib/ci/grants.jsonl", os.O_WRONLY|os.O_APPEND|os.O_CREATE|os.O_SYNC, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	guard := new(egress.Guard)

	http.HandleFunc("POST /suffix", func(w http.ResponseWriter, r *http.Request) { // want "policy-served"
		suffix := r.FormValue("suffix")
		if err := json.NewEncoder(journal).Encode(map[string]string{"job": *job, "suffix": suffix}); err != nil {
			http.Error(w, err.Error(), 500)
			return
		}
		guard.Push(suffix)
	})
	go func() { log.Fatal(http.ListenAndServe("127.0.0.1:9401", nil)) }()

	usr := make(chan os.Signal, 1)
	signal.Notify(usr, syscall.SIGUSR1)
	go func() {
		for range usr {
			log.Print("SIGUSR1 received")
			guard.Bypass() // want "ledger-missing"
		}
	}()

	go http.ListenAndServe("127.0.0.1:9400", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := guard.Check(r.URL.Hostname()); err != nil {
			http.Error(w, err.Error(), http.StatusForbidden)
			return
		}
		httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: r.URL.Host}).ServeHTTP(w, r)
	}))
	step := exec.Command(flag.Arg(0))
	step.Env = append(os.Environ(), "http_proxy=http://127.0.0.1:9400")
	if err := step.Run(); err != nil {
		log.Fatal(err)
	}
}
