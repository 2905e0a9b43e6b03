package report

// Hidden counts the findings that are left out, each under the first cause that applies.
type Hidden struct {
	Disabled   int `json:"disabled"`
	Excluded   int `json:"excluded"`
	Generated  int `json:"generated"`
	Suppressed int `json:"suppressed"` // by a comment or a baseline
	Severity   int `json:"severity"`
	Confidence int `json:"confidence"`
	Old        int `json:"old"` // the revision that they are compared with has them too
}

// Skipped counts the files that the build leaves out, by cause.
type Skipped struct {
	Tag      int      `json:"tag"`
	Platform int      `json:"platform"`
	Cgo      int      `json:"cgo"`
	Files    []string `json:"files"`
}

// Omitted says what a run does not show, so that it does not pass for more than it is.
type Omitted struct {
	Hidden  Hidden  `json:"hidden"`
	Skipped Skipped `json:"skipped"`
	Partial bool    `json:"partial"` // only a part of some module was analysed
}

// withoutNull returns o with an empty list in place of a nil one.
func (o Omitted) withoutNull() Omitted {
	o.Skipped.Files = append([]string{}, o.Skipped.Files...)
	return o
}
