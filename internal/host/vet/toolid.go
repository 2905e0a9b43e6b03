package vet

import (
	"crypto/sha256"
	"fmt"
	"os"

	"honnef.co/go/tools/lintcmd/cache"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/config/workspace"
)

// toolID hashes the executable, the plan, and the config of each module that the go
// command can vet from the working directory.
func toolID() ([]byte, error) {
	exe, err := os.Executable()
	if err != nil {
		return nil, err
	}
	sum, err := cache.FileHash(exe)
	if err != nil {
		return nil, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	work, err := workspace.Find(dir)
	if err != nil {
		return nil, err
	}
	h := sha256.New()
	h.Write(sum[:])
	fmt.Fprintln(h, makePlan().Key)
	for _, dir := range append([]string{dir}, work.Modules...) {
		cfg, err := config.Discover(dir)
		if err != nil {
			return nil, err
		}
		fmt.Fprintln(h, cfg.Digest())
	}
	return h.Sum(nil), nil
}
