package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"golang.org/x/sys/unix"
)

var (
	mu             sync.Mutex
	allowedOrigins = map[string]bool{}
	grantFile      *os.File
)

func remember(origin string) error {
	if _, err := fmt.Fprintln(grantFile, origin); err != nil {
		return err
	}
	return unix.Fdatasync(int(grantFile.Fd()))
}

func head(target string) (int, error) {
	u, err := url.Parse(target)
	if err != nil {
		return 0, err
	}
	mu.Lock()
	ok := allowedOrigins[u.Host]
	mu.Unlock()
	if !ok {
		return 0, errors.New("origin not allowed")
	}
	resp, err := http.Head(target)
	if err != nil {
		return 0, err
	}
	resp.Body.Close()
	return resp.StatusCode, nil
}

func operator(in io.Reader) {
	lines := bufio.NewScanner(in)
	for lines.Scan() {
		origin := strings.TrimSpace(lines.Text())
		mu.Lock()
		if err := remember(origin); err != nil {
			fmt.Fprintln(os.Stderr, "grants file:", err)
			os.Exit(3)
		}
		allowedOrigins[origin] = true
		mu.Unlock()
	}
}

func main() {
	var err error
	grantFile, err = os.OpenFile("origins.grants", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	go operator(os.Stdin)
	vm := goja.New()
	vm.Set("head", head)
	if _, err := vm.RunString(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
