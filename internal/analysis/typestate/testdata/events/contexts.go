package events

import "context"

func ContextMayBeLive(ctx context.Context) {
	if err := ctx.Err(); err != nil {
		do("A")
	}
	if context.Cause(ctx) != nil {
		do("B")
	}
	seen() // want -, A, AB, B
}

func awaitOrCancel(ctx context.Context, ack <-chan bool, other chan<- int) error {
	select {
	case other <- 1:
		do("A")
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-ack:
		do("B")
		return nil
	}
}

func SelectedDone(ctx context.Context, ack <-chan bool) {
	if awaitOrCancel(ctx, ack, nil) == nil {
		seen() // want A, B
	}
}

func ReceivedDone(ctx context.Context) {
	done := ctx.Done()
	if ctx.Err() == nil {
		seen() // want -
	}
	<-done
	if context.Cause(ctx) == nil {
		do("A")
	}
	seen() // want -
}

func askTwice(ctx context.Context) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	do("A")
	return nil
}

func TestedBefore(ctx context.Context) {
	if askTwice(ctx) == nil {
		seen() // want A
	}
}

func OtherCase(ctx context.Context, ack <-chan bool) {
	select {
	case <-ctx.Done():
	case <-ack:
		if ctx.Err() == nil {
			do("A")
		}
	}
	if ctx.Err() == nil {
		do("B")
	}
	seen() // want -, A, AB, B
}

func OtherContext(ctx context.Context) {
	child, cancel := context.WithCancel(ctx)
	defer cancel()
	<-child.Done()
	if ctx.Err() == nil {
		do("A")
	}
	seen() // want -, A
}

type request struct{ ctx context.Context }

func (r *request) Context() context.Context { return r.ctx }

func FieldAndGetter(r *request, ack <-chan bool) {
	select {
	case <-r.ctx.Done():
		if r.ctx.Err() == nil {
			do("A")
		}
	case <-r.Context().Done():
		if r.Context().Err() == nil {
			do("B")
		}
	case <-ack:
	}
	seen() // want -
}

func untilDone(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func HelperThatAlwaysFails(ctx context.Context) {
	if err := untilDone(ctx); err == nil {
		do("A")
	}
	seen() // want -
}
