package driver

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestExecutablesAreToldApart(t *testing.T) {
	sumOf := func(id, code string) digest {
		path := filepath.Join(t.TempDir(), "policylint")
		content := fmt.Sprintf("!<arch>\n__.PKGDEF\ngo object \nbuild id %q\n%s", id, code)
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		sum, err := identify(path)
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	if sumOf("a/b/c/d", "old") != sumOf("a/b/c/d", "new") {
		t.Error("the go command's ID is not used")
	}
	if sumOf("a/b/c/d", "old") == sumOf("a/b/c/e", "old") {
		t.Error("two builds share their cache entries")
	}
	if sumOf("redacted", "old") == sumOf("redacted", "new") {
		t.Error("two builds with a chosen ID share their cache entries")
	}
}
