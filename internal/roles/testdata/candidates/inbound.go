package candidates

import (
	"errors"
	"slices"
)

type Y struct{ a, b []string }

// Only names speak of a destination and a refusal, and here the refusal is of what comes in.
func (y *Y) onInbound(host string) error { // want doubtful
	if slices.Contains(y.a, host) {
		return errors.New("denied")
	}
	return nil
}

func (y *Y) onInboundOrOutbound(host string) error { // want certain
	if slices.Contains(y.b, host) {
		return errors.New("denied")
	}
	return nil
}
