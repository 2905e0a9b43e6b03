package driver

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"honnef.co/go/tools/go/buildid"
)

func TestExecutablesAreToldApart(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	id, err := buildid.ReadFile(self)
	if err != nil || id == "" {
		t.Skip("the test has no build ID")
	}
	content, err := os.ReadFile(self)
	if err != nil {
		t.Fatal(err)
	}
	withID := func(other string) []byte { return bytes.ReplaceAll(content, []byte(id), []byte(other)) }
	chosen := strings.Repeat("x", len(id))
	seen := map[digest]string{}
	for name, content := range map[string][]byte{
		"built":                content,
		"built again":          withID(id[:len(id)-1] + "!"),
		"chosen ID":            withID(chosen),
		"same ID, other bytes": append(withID(chosen), 0),
	} {
		path := filepath.Join(t.TempDir(), "policylint")
		if err := os.WriteFile(path, content, 0o666); err != nil {
			t.Fatal(err)
		}
		sum, err := identify(path)
		if err != nil {
			t.Fatal(err)
		}
		if seen[sum] != "" {
			t.Errorf("%q and %q share their cache entries", seen[sum], name)
		}
		seen[sum] = name
	}
}
