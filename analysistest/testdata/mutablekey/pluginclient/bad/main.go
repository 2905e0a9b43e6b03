package main

import (
	"log"
	"net/http"
	"plugin"

	"golang.org/x/sys/unix"

	"example.com/corpus/mutablekey/pluginclient/bad/fence"
)

func location() string {
	dir, _ := unix.Getwd()
	return dir
}

func main() {
	client := &http.Client{Transport: &fence.Transport{
		Base:   http.DefaultTransport,
		Public: []string{"status.example"},
		Staff:  []string{"status.example", "hr.example"},
		Where:  location,
	}}
	p, err := plugin.Open("/usr/lib/reports/weekly.so")
	if err != nil {
		log.Fatal(err)
	}
	sym, err := p.Lookup("Report")
	if err != nil {
		log.Fatal(err)
	}
	report, ok := sym.(func(get func(string) (*http.Response, error)) error)
	if !ok {
		log.Fatal("Report has the wrong type")
	}
	if err := report(client.Get); err != nil {
		log.Fatal(err)
	}
}
