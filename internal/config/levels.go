package config

import (
	"cmp"
	"flag"
	"fmt"

	"github.com/policylint/policylint/internal/rule/finding"
)

// Levels are the lowest severity and confidence that are reported. The zero value gives neither.
type Levels struct {
	Severity   finding.Severity    `yaml:"severity" json:"severity,omitzero"`
	Confidence *finding.Confidence `yaml:"confidence" json:"confidence"`
}

// AddFlags defines -severity and -confidence, which set l.
func (l *Levels) AddFlags(set *flag.FlagSet) {
	set.Func("severity", "the lowest severity that is reported: high, medium or low (the default)", func(word string) error {
		return l.Severity.UnmarshalText([]byte(word))
	})
	set.Func("confidence", "the lowest confidence that is reported: high (the default) or low", func(word string) error {
		l.Confidence = new(finding.Confidence)
		return l.Confidence.UnmarshalText([]byte(word))
	})
}

// Or returns l, with the levels that it does not give taken from others.
func (l Levels) Or(others Levels) Levels {
	return Levels{cmp.Or(l.Severity, others.Severity), cmp.Or(l.Confidence, others.Confidence)}
}

// A Shortfall says which level hides a finding.
type Shortfall uint8

const (
	NoShortfall Shortfall = iota
	BelowSeverity
	BelowConfidence // and not below the severity
)

// Shortfall returns the level that f does not reach, if any.
func (l Levels) Shortfall(f finding.Finding) Shortfall {
	switch {
	case f.Severity < l.Severity:
		return BelowSeverity
	case f.Confidence == finding.ConfidenceLow && l.confidence() == finding.ConfidenceHigh:
		return BelowConfidence
	}
	return NoShortfall
}

func (l Levels) confidence() finding.Confidence {
	if l.Confidence == nil {
		return finding.ConfidenceHigh
	}
	return *l.Confidence
}

func (l Levels) digest() string { return fmt.Sprint(l.Severity, l.confidence()) }
