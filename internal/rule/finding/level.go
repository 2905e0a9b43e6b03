package finding

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/text/suggest"
)

// A Severity says what is at stake. Levels ascend, and the zero value means that none was given.
type Severity uint8

const (
	SeverityLow Severity = iota + 1
	SeverityMedium
	SeverityHigh
)

var severityNames = []string{"", "low", "medium", "high"}

func (s Severity) String() string { return severityNames[s] }

// MarshalText returns the name of the level.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText refuses a word that names no level.
func (s *Severity) UnmarshalText(text []byte) error {
	i := slices.Index(severityNames, string(text))
	if i < int(SeverityLow) {
		return suggest.Unknown("severity", string(text), severityNames[SeverityLow:])
	}
	*s = Severity(i)
	return nil
}

// A Confidence says how well the roles behind a finding are shown. Levels descend from the zero value.
type Confidence uint8

const (
	ConfidenceHigh Confidence = iota
	ConfidenceLow
)

var confidenceNames = []string{"high", "low"}

func (c Confidence) String() string { return confidenceNames[c] }

// MarshalText returns the name of the level.
func (c Confidence) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText refuses a word that names no level.
func (c *Confidence) UnmarshalText(text []byte) error {
	i := slices.Index(confidenceNames, string(text))
	if i < 0 {
		return suggest.Unknown("confidence", string(text), confidenceNames)
	}
	*c = Confidence(i)
	return nil
}

// ByWeight puts first the finding to keep of two at one site: the more confident, and then the more severe.
func ByWeight(a, b Finding) int {
	return cmp.Or(cmp.Compare(a.Confidence, b.Confidence), cmp.Compare(b.Severity, a.Severity))
}
