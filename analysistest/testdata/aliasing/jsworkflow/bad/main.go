package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/dop251/goja"
)

type workflow struct {
	name    string
	origins map[string]bool
}

func (w *workflow) fetch(raw string) (int, error) {
	u, err := url.Parse(raw)
	if err != nil {
		return 0, err
	}
	if !w.origins[u.Host] {
		return 0, fmt.Errorf("fetch: origin %s not allowed", u.Host)
	}
	resp, err := http.Get(u.String())
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	return resp.StatusCode, nil
}

func (w *workflow) eval(src string) error {
	vm := goja.New()
	if err := vm.Set("fetch", w.fetch); err != nil {
		return err
	}
	info := vm.NewObject()
	info.Set("name", w.name)
	info.Set("origins", w.origins) // want "policy-shared"
	vm.Set("workflow", info)
	_, err := vm.RunString(src)
	return err
}

func main() {
	origins := flag.String("origins", "", "comma-separated origins")
	flag.Parse()
	w := &workflow{name: flag.Arg(0), origins: map[string]bool{}}
	for o := range strings.SplitSeq(*origins, ",") {
		w.origins[o] = true
	}
	src, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	if err := w.eval(string(src)); err != nil {
		log.Fatal(err)
	}
}
