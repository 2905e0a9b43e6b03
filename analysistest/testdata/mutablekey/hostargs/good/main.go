// Command jsrun runs a script from standard input that can reach only the named hosts.
package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/dop251/goja"
)

type allowlist []string

func (a allowlist) RoundTrip(r *http.Request) (*http.Response, error) {
	for _, h := range a {
		if strings.EqualFold(h, r.URL.Hostname()) {
			return http.DefaultTransport.RoundTrip(r)
		}
	}
	return nil, fmt.Errorf("%s: %s was not named on the command line", os.Args[0], r.URL.Hostname())
}

func run(hosts []string) error {
	client := &http.Client{Transport: allowlist(hosts)}
	src, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	vm := goja.New()
	vm.Set("get", func(url string) (string, error) {
		res, err := client.Get(url)
		if err != nil {
			return "", err
		}
		defer res.Body.Close()
		body, err := io.ReadAll(io.LimitReader(res.Body, 1<<20))
		return string(body), err
	})
	_, err = vm.RunScript("stdin", string(src))
	return err
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
