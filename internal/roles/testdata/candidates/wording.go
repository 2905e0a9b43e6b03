package candidates

import (
	"log"
	"net/http"
	"net/netip"
	"os"
	"slices"
)

type U struct{ a, b, c, d []netip.Addr }

// Both outcomes only pick a sentence, so this is not even a candidate.
func (u *U) hints(x netip.Addr) {
	text := "add it to the list"
	if slices.Contains(u.a, x) {
		text = "the address is blocked by a rule"
	}
	log.Print(text)
}

type listedError struct{}

func (listedError) Error() string { return "destination denied" }

type knownError struct{}

func (knownError) Error() string { return "seen before" }

func (u *U) failsWithRefusal(x netip.Addr) error { // want certain
	if slices.Contains(u.b, x) {
		return listedError{}
	}
	return nil
}

func (u *U) failsOtherwise(x netip.Addr) error { // want rejected
	if slices.Contains(u.c, x) {
		return knownError{}
	}
	return nil
}

func (u *U) drop(x netip.Addr) (err error) {
	if i := slices.Index(u.d, x); i >= 0 {
		u.d = slices.Delete(u.d, i, i+1)
		err = os.Remove("saved")
	}
	return err
}

// It refuses to edit the table, and not to reach the address.
func (u *U) Edits(w http.ResponseWriter, r *http.Request) { // want rejected
	if err := u.drop(netip.MustParseAddr(r.FormValue("x"))); err != nil {
		w.WriteHeader(http.StatusForbidden)
	}
}
