package vet_test

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"honnef.co/go/tools/lintcmd/cache/cacheprog"
)

// TestResultsAreSharedThroughGOCACHEPROG vets one tree as two machines would
// that have nothing in common but a cache program.
func TestResultsAreSharedThroughGOCACHEPROG(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	shared := t.TempDir()
	unitsRun := func() int64 {
		log := filepath.Join(t.TempDir(), "units")
		if err := os.WriteFile(log, nil, 0o666); err != nil {
			t.Fatal(err)
		}
		p.env = []string{
			"GOCACHE=" + t.TempDir(),
			fmt.Sprintf("GOCACHEPROG='%s' %s '%s'", executable(t), cacheProgArg, shared),
			unitLog + "=" + log,
		}
		p.Expect(p.sites("./..."))
		info, err := os.Stat(log)
		if err != nil {
			t.Fatal(err)
		}
		return info.Size()
	}
	if n := unitsRun(); n < 6 {
		t.Errorf("the first machine analysed %d packages, want all 6", n)
	}
	if n := unitsRun(); n != 0 {
		t.Errorf("the second machine analysed %d packages, want none", n)
	}
}

const cacheProgArg = "serve-cache"

// serveCache speaks the GOCACHEPROG protocol, and keeps the entries in dir.
func serveCache(dir string) error {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	err := out.Encode(cacheprog.Response{KnownCommands: []cacheprog.Cmd{cacheprog.CmdGet, cacheprog.CmdPut, cacheprog.CmdClose}})
	for err == nil {
		var req cacheprog.Request
		var body []byte
		if err = in.Decode(&req); err == nil && req.BodySize > 0 {
			err = in.Decode(&body)
		}
		path := filepath.Join(dir, hex.EncodeToString(req.ActionID))
		res := cacheprog.Response{ID: req.ID, DiskPath: path}
		switch req.Command {
		case cacheprog.CmdClose:
			return out.Encode(res)
		case cacheprog.CmdPut:
			err = errors.Join(err, os.WriteFile(path, body, 0o666), os.WriteFile(path+".id", req.OutputID, 0o666))
		case cacheprog.CmdGet:
			info, missing := os.Stat(path)
			if res.Miss = missing != nil; !res.Miss {
				res.Size = info.Size()
				res.OutputID, err = os.ReadFile(path + ".id")
			}
		}
		err = errors.Join(err, out.Encode(res))
	}
	return err
}
