package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	extism "github.com/extism/go-sdk"
)

func main() {
	dir, _ := os.Getwd()
	data, _ := os.ReadFile(filepath.Join(dir, "hosts"))
	m := extism.Manifest{AllowedHosts: strings.Fields(string(data)), AllowedPaths: map[string]string{"ro:" + dir: "/w"}}
	pl, _ := extism.NewPlugin(context.Background(), m, extism.PluginConfig{}, nil)
	pl.Call("a", nil)
}
