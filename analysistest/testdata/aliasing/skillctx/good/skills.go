// Package skills runs assistant skills behind an outbound filter.
package skills

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"
)

type Skill interface {
	Perform(ctx context.Context, utterance string) (string, error)
}

type Perimeter struct {
	Tenant    string
	Reachable map[string]struct{}
}

func (p *Perimeter) CheckEgress(u *url.URL) error {
	if _, ok := p.Reachable[u.Hostname()]; !ok {
		return fmt.Errorf("%s is outside the perimeter of %s", u.Hostname(), p.Tenant)
	}
	return nil
}

type ctxKey struct{}

// FromContext tells a skill which tenant it runs for.
func FromContext(ctx context.Context) string {
	tenant, _ := ctx.Value(ctxKey{}).(string)
	return tenant
}

type Dispatcher struct {
	perimeter *Perimeter
	budget    time.Duration
}

func NewDispatcher(tenant string, hosts ...string) *Dispatcher {
	p := &Perimeter{Tenant: tenant, Reachable: map[string]struct{}{}}
	for _, h := range hosts {
		p.Reachable[h] = struct{}{}
	}
	return &Dispatcher{perimeter: p, budget: 20 * time.Second}
}

func (d *Dispatcher) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := d.perimeter.CheckEgress(r.URL); err != nil {
		return nil, err
	}
	return http.DefaultTransport.RoundTrip(r)
}

func (d *Dispatcher) Handle(ctx context.Context, s Skill, utterance string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, d.budget)
	defer cancel()
	ctx = context.WithValue(ctx, ctxKey{}, d.perimeter.Tenant)
	return s.Perform(ctx, utterance)
}
