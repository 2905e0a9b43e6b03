package main

import (
	"encoding/json"
	"log"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"example.com/corpus/ledgerorder/sighup-reload/good/conf"
	"example.com/corpus/ledgerorder/sighup-reload/good/egress"
)

func main() {
	hosts, err := conf.Destinations()
	if err != nil {
		log.Fatal(err)
	}
	history, err := os.OpenFile("/var/lib/agentd/grants.jsonl", os.O_WRONLY|os.O_APPEND|os.O_CREATE|os.O_SYNC, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	proxy := new(egress.Proxy)
	proxy.Use(hosts)
	go func() { log.Fatal(http.ListenAndServe("localhost:3128", proxy)) }()

	agent := exec.Command("/opt/agent/bin/agent")
	agent.Env = []string{"HTTP_PROXY=http://localhost:3128"}
	if err := agent.Start(); err != nil {
		log.Fatal(err)
	}

	hup := make(chan os.Signal, 1)
	signal.Notify(hup, syscall.SIGHUP)
	for range hup {
		next, err := conf.Destinations()
		if err != nil {
			log.Printf("reload: %v", err)
			continue
		}
		if err := json.NewEncoder(history).Encode(map[string]any{"tool": agent.Path, "hosts": next}); err != nil {
			log.Printf("reload: %v", err)
			continue
		}
		proxy.Use(next)
	}
}
