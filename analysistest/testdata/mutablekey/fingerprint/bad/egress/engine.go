package egress

import (
	"context"
	"regexp"
	"sync"

	"example.com/corpus/mutablekey/fingerprint/bad/subject"
)

type Ruling struct {
	Allow  bool
	Reason string
}

type Engine struct {
	mu    sync.Mutex
	rules map[uint32][]*regexp.Regexp
	known map[[32]byte]Ruling
	audit func(dir, host string)
}

func NewEngine(rules map[uint32][]*regexp.Regexp, audit func(dir, host string)) *Engine {
	return &Engine{rules: rules, audit: audit, known: map[[32]byte]Ruling{}}
}

func (e *Engine) Evaluate(ctx context.Context, sock int, host string) Ruling {
	who, err := subject.Of(ctx, sock)
	if err != nil {
		return Ruling{Reason: err.Error()}
	}
	e.audit(who.Dir, host)
	sum := who.Digest(host)
	e.mu.Lock()
	defer e.mu.Unlock()
	if r, hit := e.known[sum]; hit { // want "key-cwd"
		return r
	}
	r := Ruling{Reason: "no rule matched"}
	for _, re := range e.rules[who.User] {
		if re.MatchString(host) {
			r = Ruling{Allow: true, Reason: re.String()}
			break
		}
	}
	e.known[sum] = r
	return r
}
