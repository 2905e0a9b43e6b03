// Package consent applies a user's answers to a script's network prompts.
package consent

import (
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/dop251/goja"
)

type Scope int

const (
	Session Scope = iota
	Forever
)

type Answer struct {
	Origin string
	Scope  Scope
}

type GrantStore interface {
	SavePermanent(script, origin string) error
	SaveUntil(script, origin string, until time.Time) error
}

type Script struct {
	Name    string
	Store   GrantStore
	origins sync.Map
}

func (s *Script) Eval(src string) error {
	vm := goja.New()
	err := vm.Set("ping", func(raw string) (int, error) {
		u, err := url.Parse(raw)
		if err != nil {
			return 0, err
		}
		if _, ok := s.origins.Load(u.Host); !ok {
			return 0, fmt.Errorf("%s: permission denied", u.Host)
		}
		resp, err := http.Head(u.String())
		if err != nil {
			return 0, err
		}
		return resp.StatusCode, resp.Body.Close()
	})
	if err != nil {
		return err
	}
	_, err = vm.RunString(src)
	return err
}

// Listen consumes answers from the UI until the channel closes.
func (s *Script) Listen(answers <-chan Answer) error {
	for a := range answers {
		if a.Scope == Forever {
			if err := s.Store.SavePermanent(s.Name, a.Origin); err != nil {
				return err
			}
		} else {
			if err := s.Store.SaveUntil(s.Name, a.Origin, time.Now().Add(8*time.Hour)); err != nil {
				return err
			}
		}
		s.origins.Store(a.Origin, a.Scope)
	}
	return nil
}
