package main

import (
	"fmt"
	"log"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

type scriptHost struct {
	byProject map[string][]string
}

func currentProject() string {
	wd, err := os.Getwd()
	if err != nil {
		return ""
	}
	return filepath.Base(wd)
}

func (h *scriptHost) vet(u *url.URL) error {
	for _, host := range h.byProject[currentProject()] { // want "key-cwd"
		if strings.EqualFold(host, u.Hostname()) {
			return nil
		}
	}
	return fmt.Errorf("%s is off limits", u.Host)
}

func (h *scriptHost) head(L *lua.LState) int {
	u, err := url.Parse(L.CheckString(1))
	if err == nil {
		err = h.vet(u)
	}
	if err != nil {
		L.RaiseError("%v", err)
		return 0
	}
	resp, err := http.Head(u.String())
	if err != nil {
		return 0
	}
	resp.Body.Close()
	L.Push(lua.LNumber(resp.StatusCode))
	return 1
}

func main() {
	h := &scriptHost{byProject: map[string][]string{
		"website": {"cdn.example"},
		"infra":   {"cdn.example", "deploy.example"},
	}}
	L := lua.NewState()
	defer L.Close()
	L.Register("head", h.head)
	L.Register("cd", func(L *lua.LState) int {
		L.Push(lua.LBool(os.Chdir(L.CheckString(1)) == nil))
		return 1
	})
	if err := L.DoFile("tasks.lua"); err != nil {
		log.Fatal(err)
	}
}
