package golist

import (
	"slices"
	"testing"
)

func TestDeclarationFlags(t *testing.T) {
	for given, want := range map[string][]string{
		`-O2 -Wall -DA=1 "-I/with space" -std=gnu99`:         {"-DA=1", "-I/with space", "-std=gnu99"},
		`-I /mod/lib@v1/include -x objective-c -include a.h`: {"-I", "/mod/lib@v1/include", "-x", "objective-c", "-include", "a.h"},
		`-fplugin=p.so -B. -specs=s -wrapper w @flags`:       nil,
		`-I @flags -I@flags -I -fplugin=p.so -DA=@flags -I`:  nil,
	} {
		if got := declarationFlags(fields(given)); !slices.Equal(got, want) {
			t.Errorf("%s: kept %q, want %q", given, got, want)
		}
	}
}
