package config

import (
	"fmt"
	"go/build"
	"io"
	"regexp"
	"strings"
)

// A Tag is a build tag.
type Tag string

var tagSyntax = regexp.MustCompile(`^[\pL\pN_.]+$`)

// UnmarshalText refuses what no build constraint could name.
func (t *Tag) UnmarshalText(text []byte) error {
	if !tagSyntax.Match(text) {
		return fmt.Errorf("malformed build tag %.80q; write a list as [a, b]", text)
	}
	*t = Tag(text)
	return nil
}

// A Platform is a GOOS and a GOARCH, such as "linux/amd64".
type Platform string

// UnmarshalText refuses a system or an architecture that Go does not know.
func (p *Platform) UnmarshalText(text []byte) error {
	if strings.Contains(string(text), ",") {
		return fmt.Errorf("%.80q is read as one platform; write a list as [a, b]", text)
	}
	goos, goarch := Platform(text).Split()
	// A file name ends in a system and an architecture only if go/build knows both.
	name := "x_" + goos + "_" + goarch + ".go"
	knowsBoth := !FitsName(name, "other", goarch) && !FitsName(name, goos, "other")
	if !knowsBoth || !FitsName(name, goos, goarch) || strings.Count(name, "_") > 2 {
		return fmt.Errorf(`unknown platform %.80q; write GOOS/GOARCH, such as linux/amd64; "go tool dist list" lists them`, text)
	}
	*p = Platform(text)
	return nil
}

// Split returns the GOOS and the GOARCH.
func (p Platform) Split() (goos, goarch string) {
	goos, goarch, _ = strings.Cut(string(p), "/")
	return goos, goarch
}

// FitsName reports whether the base name of a Go file lets it be built for a system and an architecture.
func FitsName(name, goos, goarch string) bool {
	empty := func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil }
	fits, _ := (&build.Context{GOOS: goos, GOARCH: goarch, OpenFile: empty}).MatchFile("", name)
	return fits
}
