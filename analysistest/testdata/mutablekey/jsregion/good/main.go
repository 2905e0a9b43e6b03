package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/dop251/goja"
)

var origins = map[string][]string{
	"eu": {"https://eu.api.example"},
	"us": {"https://us.api.example", "https://ads.example"},
}

func region() string {
	if v, ok := os.LookupEnv("DATA_REGION"); ok {
		return strings.TrimSpace(v)
	}
	return "eu"
}

func newFetch() func(string) (string, error) {
	allowed := origins[region()]
	return func(raw string) (string, error) {
		u, err := url.Parse(raw)
		if err != nil {
			return "", err
		}
		if !slices.Contains(allowed, u.Scheme+"://"+u.Host) {
			return "", errors.New("fetch: origin not permitted")
		}
		resp, err := http.Get(u.String())
		if err != nil {
			return "", err
		}
		defer resp.Body.Close()
		b, err := io.ReadAll(io.LimitReader(resp.Body, 1<<20))
		return string(b), err
	}
}

func main() {
	src, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	vm := goja.New()
	vm.Set("fetch", newFetch())
	vm.Set("setenv", os.Setenv)
	v, err := vm.RunString(string(src))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v)
}
