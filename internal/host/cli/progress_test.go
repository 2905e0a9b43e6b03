package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgress(t *testing.T) {
	for duration, want := range map[time.Duration]string{
		quietPeriod / 2: "",
		quietPeriod * 2: clearLine + "policylint: loading 3/7" + clearLine,
	} {
		synctest.Test(t, func(t *testing.T) {
			var terminal strings.Builder
			p := startProgress(&terminal)
			p.update("loading", 3, 7)
			time.Sleep(duration) // on the bubble's clock
			p.stop()
			if got := terminal.String(); got != want {
				t.Errorf("after %v: got %q, want %q", duration, got, want)
			}
		})
	}
}
