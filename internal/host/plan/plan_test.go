package plan

import (
	"maps"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/testutil/fixture"
)

const module = `
-- go.mod --
module m

go 1.24
-- app/app.go --
//go:build !plan9

package main

import _ "m/lib"
-- app/optional.go --
//go:build !slim

package main

import _ "m/optional"
-- app/extra.go --
//go:build extra

package main

import _ "m/extra"
-- app/app_test.go --
package main

import _ "m/helper"
-- lib/lib.go --
package lib
-- optional/optional.go --
package optional
-- extra/extra.go --
package extra
-- helper/helper.go --
package helper
`

func TestMake(t *testing.T) {
	tree := fixture.New(t, module)
	for args, want := range map[string]map[string]bool{
		"vet ./...":             {"m/app": false, "m/lib": true, "m/optional": false, "m/extra": false, "m/helper": false},
		"vet -tags extra ./...": {"m/app": false, "m/lib": true, "m/optional": false, "m/extra": true, "m/helper": false},
		"run ./lib/... ./app":   {"m/lib": false},
		"vet ./lib":             nil,
		"run --fix ./...":       nil,
	} {
		if got := Make(t.Context(), tree.Dir, strings.Fields(args)).Imported; !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", args, got, want)
		}
	}
}

func TestKeyFollowsWhatIsChecked(t *testing.T) {
	tree := fixture.New(t, module)
	key := func() string { return Make(t.Context(), tree.Dir, []string{"./..."}).Key }
	before := key()
	tree.Write("lib/lib.go", "package lib\n\nimport _ \"m/lib/part\"\n")
	tree.Write("lib/part/part.go", "package part\n")
	if key() != before {
		t.Error("a new library changes the key")
	}
	tree.Write("lib/lib.go", "package lib\n")
	if key() == before {
		t.Error("a library that loses its importer leaves the key as it was")
	}
}
