// A tool hands over a table that the built-in fetcher keeps as its rules.
package toolbox

import (
	"fmt"
	"maps"
	"net/http"
)

type Tool interface {
	Execute(box *Toolbox, input string) error
}

type fetcher struct{ blockedHosts map[string]bool }

func (f *fetcher) Execute(_ *Toolbox, host string) error {
	if f.blockedHosts[host] {
		return fmt.Errorf("%s is not allowed", host)
	}
	_, err := http.Head("https://" + host)
	return err
}

type Toolbox struct{ byName map[string]Tool }

func New(blocked map[string]bool) *Toolbox {
	b := &Toolbox{byName: map[string]Tool{}}
	b.byName["fetch"] = &fetcher{maps.Clone(blocked)}
	return b
}

func (b *Toolbox) Register(name string, blocked map[string]bool) {
	b.byName[name] = &fetcher{blocked} // want "policy-borrowed"
}

func (b *Toolbox) Run(name, input string) error {
	return b.byName[name].Execute(b, input)
}
