package main

import (
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"

	"example.com/corpus/mutablekey/launch-time-choice/good/catalog"
	"example.com/corpus/mutablekey/launch-time-choice/good/proxy"
)

func main() {
	wd, err := os.Getwd()
	if err != nil {
		log.Fatal(err)
	}
	rules, err := catalog.Load("/etc/wrapnet/catalog.json")
	if err != nil {
		log.Fatal(err)
	}
	argv := os.Args[1:]
	handler := proxy.New(rules.For(wd, filepath.Base(argv[0])))

	l, err := net.Listen("tcp", "proxy.example.com:0")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(l, handler)

	tool := exec.Command(argv[0], argv[1:]...)
	tool.Env = append(os.Environ(), "HTTP_PROXY=http://"+l.Addr().String())
	if err := tool.Run(); err != nil {
		log.Fatal(err)
	}
}
