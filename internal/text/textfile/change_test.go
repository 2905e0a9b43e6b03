package textfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestApplyChangesAllOrNone(t *testing.T) {
	dir := t.TempDir()
	a, b := filepath.Join(dir, "a"), filepath.Join(dir, "b")
	changes := []Change{{a, []byte("a"), []byte("A")}, {b, []byte("b"), []byte("B")}}
	expect := func(err error, fails bool, want string) {
		t.Helper()
		first, _ := os.ReadFile(a)
		second, _ := os.ReadFile(b)
		left, _ := os.ReadDir(dir)
		if got := string(first) + string(second); got != want || (err != nil) != fails || len(left) != 2 {
			t.Errorf("got %q, the error %v and the files %v, want %q", got, err, left, want)
		}
	}
	expect(errors.Join(os.WriteFile(a, []byte("a"), 0o666), os.WriteFile(b, []byte("b"), 0o666)), false, "ab")
	expect(Apply(changes), false, "AB")
	expect(Revert(changes), false, "ab")
	expect(os.WriteFile(b, []byte("edited"), 0o666), false, "aedited")
	expect(Apply(changes), true, "aedited")
}
