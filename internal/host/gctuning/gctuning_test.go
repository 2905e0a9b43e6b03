package gctuning

import "testing"

func TestPercentFor(t *testing.T) {
	for mebibytes, want := range map[uint64]int{0: 400, 10: 400, 50: 300, 100: 100, 160: 25, 200: 25, 399: 25, 400: 100, 64 << 10: 100} {
		if got := percentFor(mebibytes << 20); got != want {
			t.Errorf("a heap of %d MiB may grow by %d%%, want %d%%", mebibytes, got, want)
		}
	}
}
