package lower_test

import (
	"fmt"
	"testing"

	"github.com/policylint/policylint/internal/testutil/programtest"
)

func TestOwnMethodShadowsAnUnexportedOneOfAnotherPackage(t *testing.T) {
	f := programtest.Load(t, "./testdata/shadowed/...")
	var methods []string
	for _, fn := range f.Funcs {
		if receiver := fn.Receiver(); receiver != nil && receiver.Type.Deref().Name() == "Session" {
			methods = append(methods, fmt.Sprint(fn.Symbol.Name, "/", len(fn.Params)-1))
		}
	}
	if got, want := programtest.List(methods), "Session.Close/0, Session.drain/0, Session.reset/0"; got != want {
		t.Errorf("got the methods %s, want %s", got, want)
	}
}
