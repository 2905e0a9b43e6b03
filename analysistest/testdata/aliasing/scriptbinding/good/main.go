// Command hookrun evaluates a customer's webhook transformation.
package main

import (
	"flag"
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

type tenant struct {
	Name    string
	MaxBody int64
	Origins []string
}

func (t *tenant) get(raw string) (string, error) {
	u, err := url.Parse(raw)
	if err != nil {
		return "", err
	}
	if !slices.Contains(t.Origins, u.Host) {
		return "", fmt.Errorf("origin %s denied", u.Host)
	}
	resp, err := http.Get(u.String())
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, t.MaxBody))
	return string(body), err
}

func main() {
	name := flag.String("tenant", "default", "tenant name")
	origins := flag.String("origins", "api.example.com", "comma-separated origins")
	flag.Parse()
	src, err := os.ReadFile(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	t := &tenant{Name: *name, MaxBody: 1 << 20, Origins: strings.Split(*origins, ",")}

	vm := goja.New()
	vm.Set("httpGet", t.get)
	vm.Set("tenant", map[string]any{
		"name":    t.Name,
		"maxBody": t.MaxBody,
		"origins": strings.Join(t.Origins, ","),
		"primary": t.Origins[0],
		"count":   len(t.Origins),
	})
	out, err := vm.RunScript(flag.Arg(0), string(src))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(out)
}
