// Command jsrun runs a user script with a restricted fetch function.
package main

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"slices"

	"github.com/dop251/goja"
)

type Config struct {
	UserAgent    string
	AllowedHosts []string
}

func fetch(cfg *Config, rawURL string) (string, error) {
	req, err := http.NewRequest(http.MethodGet, rawURL, nil)
	if err != nil {
		return "", err
	}
	if !slices.Contains(cfg.AllowedHosts, req.URL.Hostname()) {
		return "", fmt.Errorf("fetch: host %s is not allowed", req.URL.Hostname())
	}
	req.Header.Set("User-Agent", cfg.UserAgent)
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, 1<<20))
	return string(body), err
}

func main() {
	cfg := &Config{UserAgent: "jsrun/1", AllowedHosts: []string{"api.example.com"}}
	src, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}

	vm := goja.New()
	if err := vm.Set("config", cfg); err != nil { // want "policy-shared"
		log.Fatal(err)
	}
	if err := vm.Set("fetch", func(u string) (string, error) { return fetch(cfg, u) }); err != nil {
		log.Fatal(err)
	}
	result, err := vm.RunString(string(src))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result)
}
