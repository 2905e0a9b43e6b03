// A tool may register another tool, whose rules limit nobody but that one.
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
	b.Register("fetch", &fetcher{maps.Clone(blocked)})
	return b
}

func (b *Toolbox) Register(name string, tool Tool) {
	b.byName[name] = tool
}

func (b *Toolbox) Run(name, input string) error {
	return b.byName[name].Execute(b, input)
}
