package candidates

import (
	"encoding/json"
	"errors"
	"log"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
)

type V struct {
	b, c []netip.Addr
	d, e []string
}

type outcome int

const (
	pass outcome = iota
	deny
)

// Nothing is refused in sight, but the outcome is compared with a refusal.
func (v *V) allows(x netip.Addr, on outcome) outcome { // want certain
	if slices.Contains(v.b, x) {
		return on
	}
	return pass
}

func (v *V) Pumps(in <-chan netip.Addr, on outcome) {
	for x := range in {
		if v.allows(x, on) == deny {
			continue
		}
		log.Print(x)
	}
}

func (v *V) knows(x netip.Addr) bool { return slices.Contains(v.c, x) } // want certain

func (v *V) AnswersWithAByte(peer net.Conn, x netip.Addr) {
	if v.knows(x) {
		peer.Write([]byte{1})
	} else {
		peer.Write([]byte{0})
	}
}

// Nothing is dialled here, but the text is parsed for its host.
func (v *V) Screens(x string) error { // want certain
	if u, err := url.Parse(x); err != nil || u.Hostname() == "" {
		return errors.New("malformed")
	}
	if !slices.ContainsFunc(v.d, func(p string) bool { return strings.HasPrefix(x, p) }) {
		return errors.New("denied")
	}
	return nil
}

type row struct{ Text, Key string }

// The table is decoded for each request. The caller dials another form of the subject, and its status is only a default.
func (v *V) pick(x string) (*row, error) { // want certain
	text, _ := os.ReadFile("rows")
	var rows []row
	json.Unmarshal(text, &rows)
	for i := range rows {
		rows[i].Text = strings.ToLower(rows[i].Text)
	}
	for i := range rows {
		if rows[i].Text == x {
			return &rows[i], nil
		}
	}
	return nil, errors.New("no")
}

func (v *V) carry(whole, part string) {
	if _, err := v.pick(part); err != nil {
		status := 403
		if errors.Is(err, os.ErrClosed) {
			status = 502
		}
		log.Print(http.StatusText(status))
		return
	}
	net.Dial("tcp", whole)
}

func (v *V) Carries(w http.ResponseWriter, r *http.Request) {
	part, _, _ := net.SplitHostPort(r.Host)
	v.carry(r.Host, part)
}

func (v *V) take(x string) (bool, error) {
	i := slices.Index(v.e, x)
	if i < 0 {
		return false, nil
	}
	v.e = slices.Delete(v.e, i, i+1)
	return true, os.Remove("saved")
}

// It reports on an edit.
func (v *V) Takes(u *url.URL) string { // want rejected
	if found, _ := v.take(u.Host); !found {
		return "no rule for that"
	}
	return "done"
}

type W struct{ a map[string]*row }

func (w *W) has(x string) bool { return w.a[x] != nil }

// It returns something, but not what it has looked up.
func (w *W) Opens(x string) (net.Conn, error) { // want certain
	if !w.has(x) {
		return nil, errors.New("no")
	}
	return net.Dial("tcp", x)
}

type X struct{ a []string }

// It searches all of a request, of which the URL is only one part.
func (x *X) Searches(w http.ResponseWriter, r *http.Request, body []byte) { // want rejected
	for _, p := range x.a {
		if strings.Contains(r.URL.String(), p) || strings.Contains(string(body), p) {
			w.WriteHeader(http.StatusForbidden)
		}
	}
}

func (v *V) rates(x netip.Addr, on outcome) outcome {
	if slices.Contains(v.b, x) {
		return on
	}
	return pass
}

// It asks about a refusal, but only to choose among ways. Its own outcome is none.
func (v *V) suits(x netip.Addr, on outcome) bool { return v.rates(x, on) != deny } // want rejected

func (v *V) Chooses(x netip.Addr, on outcome) {
	if v.suits(x, on) {
		log.Print(x)
	}
}
