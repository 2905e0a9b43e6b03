// Package skills starts installed skills and offers them services by name.
package skills

import (
	"fmt"
	"plugin"
)

type Services map[string]any

type Skill interface {
	Init(Services) error
}

func Start(path string, services Services) error {
	p, err := plugin.Open(path)
	if err != nil {
		return err
	}
	sym, err := p.Lookup("Skill")
	if err != nil {
		return err
	}
	s, ok := sym.(Skill)
	if !ok {
		return fmt.Errorf("%s: not a skill", path)
	}
	return s.Init(services) // want "policy-shared"
}
