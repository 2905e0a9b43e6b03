package audit

import (
	"context"
	"errors"
	"log/slog"
)

type Event struct{ Tool, Domain, Actor string }

type Ledger struct{ out *slog.Logger }

func New(l *slog.Logger) *Ledger { return &Ledger{out: l.With("component", "audit")} }

func (l *Ledger) Record(ctx context.Context, e Event) error {
	if e.Tool == "" {
		return errors.New("audit: tool is required")
	}
	l.out.InfoContext(ctx, "grant", "tool", e.Tool, "domain", e.Domain, "actor", e.Actor)
	return nil
}
