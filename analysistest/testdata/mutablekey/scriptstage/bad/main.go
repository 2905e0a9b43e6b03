package main

import (
	"errors"
	"log"
	"net"
	"os"
	"path/filepath"
	"slices"

	"github.com/dop251/goja"
)

type bridge struct {
	where      func() (string, error)
	staging    []string
	production []string
}

func (b *bridge) check(addr string) error {
	dir, err := b.where()
	if err != nil {
		return err
	}
	var allowed []string
	switch filepath.Base(dir) {
	case "production": // want "key-cwd"
		allowed = b.production
	default:
		allowed = b.staging
	}
	if !slices.Contains(allowed, addr) {
		return errors.New("address not allowed: " + addr)
	}
	return nil
}

func (b *bridge) send(addr, payload string) error {
	if err := b.check(addr); err != nil {
		return err
	}
	c, err := net.Dial("tcp", addr)
	if err != nil {
		return err
	}
	defer c.Close()
	_, err = c.Write([]byte(payload))
	return err
}

func main() {
	src, err := os.ReadFile("deploy.js")
	if err != nil {
		log.Fatal(err)
	}
	b := &bridge{
		where:      os.Getwd,
		staging:    []string{"stage.example.net:7000"},
		production: []string{"live.example.net:7000", "cdn.example.net:7000"},
	}
	vm := goja.New()
	vm.Set("send", b.send)
	vm.Set("cd", os.Chdir)
	if _, err := vm.RunString(string(src)); err != nil {
		log.Fatal(err)
	}
}
