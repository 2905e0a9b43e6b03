package driver

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"os"
	"path/filepath"
	"strings"

	"honnef.co/go/tools/go/buildid"
	"honnef.co/go/tools/lintcmd/cache"
)

// DefaultCacheDir returns $POLICYLINT_CACHE, else a folder in the user's cache
// folder, else "".
func DefaultCacheDir() string {
	if dir := os.Getenv("POLICYLINT_CACHE"); dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "policylint")
}

// A store keeps values between runs of the same executable. Entries carry a
// checksum and any failure is a miss, so its state never changes a result.
// A nil store keeps nothing.
type store struct {
	disk       *cache.DiskCache
	executable digest
}

func openStore(dir string) *store {
	if dir == "" || os.MkdirAll(dir, 0o777) != nil {
		return nil
	}
	disk, err := cache.Open(dir)
	if err != nil {
		return nil
	}
	path, err := os.Executable()
	if err != nil {
		return nil
	}
	executable, err := identify(path)
	if err != nil {
		return nil
	}
	return &store{disk, executable}
}

// identify returns a hash of an executable. The go command's build ID ends in one, and is much cheaper to read.
// Any other ID may have been chosen by hand.
func identify(path string) (digest, error) {
	if id, _ := buildid.ReadFile(path); strings.Count(id, "/") == 3 {
		return sha256.Sum256([]byte(id)), nil
	}
	return cache.FileHash(path)
}

// close removes the entries that have not been used for some days.
func (s *store) close() {
	if s != nil {
		s.disk.Trim()
	}
}

func (s *store) id(key digest) cache.ActionID {
	return sha256.Sum256(append(key[:], s.executable[:]...))
}

// get decodes an entry into the value that into points to, and reports whether it could.
func (s *store) get(key digest, into any) bool {
	if s == nil {
		return false
	}
	data, _, err := cache.GetBytes(s.disk, s.id(key))
	return err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(into) == nil
}

func (s *store) put(key digest, value any) {
	var data bytes.Buffer
	if s != nil && gob.NewEncoder(&data).Encode(value) == nil {
		_ = cache.PutBytes(s.disk, s.id(key), data.Bytes()) // the next run does the work again
	}
}
