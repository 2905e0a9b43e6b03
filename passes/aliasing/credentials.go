package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/names"
)

// isGuarded reports whether an instruction runs only after a check that the tool would fail: of a credential
// that it is not given, or of a person's answer. A setting that turns the check off changes nothing.
func (v *serving) isGuarded(at valueflow.Ref) bool {
	return v.guarded.Get(at.With(at.Value.Block.Values[0]), func() bool { return v.followsCheck(at) })
}

func (v *serving) followsCheck(at valueflow.Ref) bool {
	var conditions []valueflow.Ref
	for _, edge := range at.Value.Block.AllControls() {
		conditions = append(conditions, at.With(edge.From.Condition()))
	}
	var secrets []valueflow.Ref
	asks, awaits := false, false
	v.Slice(valueflow.Query{Derive: true, Control: true, Keys: true, Visit: func(s *valueflow.Step) bool {
		asks, awaits = asks || v.readsCredential(s), awaits || awaitsAnswer(s)
		if isStoredText(s.Value) && s.Passes(v.compares) {
			secrets = append(secrets, s.Ref)
			return false
		}
		return !awaits && !s.Value.Type.IsContext() && !v.judgesDestination(s.Site())
	}}, conditions...)
	isGiven := len(secrets) > 0 && !slices.ContainsFunc(secrets, func(secret valueflow.Ref) bool { return !v.given.has(secret) })
	if awaits {
		return true
	}
	return asks && !isGiven
}

// judgesDestination reports whether a call leads to a decision, and is given no request from which to take a credential.
func (v *serving) judgesDestination(call *program.Value) bool {
	return slices.ContainsFunc(call.Callees(), v.LeadsToDecision) && !slices.ContainsFunc(call.Args, live.IsPeer)
}

// readsCredential reports whether a step takes a credential from a request, or holds one against a secret.
func (v *serving) readsCredential(s *valueflow.Step) bool {
	site := s.Site()
	if site.Symbol != nil && site.Symbol.Row(model.Authenticate) != nil {
		return true
	}
	if input := v.Row(site, nil, model.Input); input != nil {
		key := site.Operand(input.Key).Text()
		isOwnHeader := site.Args[0].Type.Is("net/http", "Header") && !names.IsPlainHeader(key)
		return isOwnHeader || names.IsCredential(key)
	}
	if site.IsCall() {
		return names.IsCredential(names.Called(site)) && slices.ContainsFunc(site.Args, mayHoldCredential)
	}
	if site.Op == ir.Binary && slices.ContainsFunc(site.Args, isStoredText) {
		return slices.ContainsFunc(site.Args, func(arg *program.Value) bool { return v.isSentByCaller(s.With(arg)) })
	}
	return site.IsOwnField() && names.IsCredential(site.Symbol.Base()) && mayHoldCredential(site)
}

// mayHoldCredential leaves out numbers, such as the tokens of a rate limiter.
func mayHoldCredential(v *program.Value) bool {
	kind := v.Type.Deref().Kind
	return kind != ir.Int && kind != ir.Float
}

// isSentByCaller reports whether a text is a parameter of a request, or a field of its body.
func (v *serving) isSentByCaller(text valueflow.Ref) bool {
	return v.Find(valueflow.Query{Derive: true}, text, func(s *valueflow.Step) bool {
		if s.IsDecoding() {
			return true
		}
		input := v.Row(s.Site(), nil, model.Input)
		return input != nil && !names.IsPlainHeader(s.Site().Operand(input.Key).Text())
	}) != nil
}

// isStoredText reports whether v is a string, or bytes, that the program keeps in a field or a variable.
func isStoredText(v *program.Value) bool {
	if v.Op != ir.Load {
		return false
	}
	if isBytes := v.Type.Kind == ir.Slice && v.Type.Elem.Kind == ir.Int; !isBytes && v.Type.Kind != ir.String {
		return false
	}
	from := v.Args[0]
	if from.IsOwnField() {
		return from.Args[0].Op != ir.Alloc
	}
	return from.Op == ir.FreeVar || from.Op == ir.Global
}

func (v *serving) compares(s *valueflow.Step) bool {
	comparesVariables := s.Value.Op == ir.Binary && s.Value.Args[1].Op != ir.Const
	return comparesVariables || v.Row(s.Site(), nil, model.Authenticate) != nil
}

// awaitsAnswer reports whether a step comes from a channel, the terminal, or an interface that is implemented out of sight.
func awaitsAnswer(s *valueflow.Step) bool {
	switch site := s.Site(); {
	case receivesAnswer(s.Value), site.Op == ir.Global && site.Symbol.Is("os", "Stdin"):
		return true
	case site.Op == ir.Apply, site.Op == ir.Invoke && site.Symbol.Pkg != nil:
		if !site.IsOpaque() {
			return false
		}
		return s.Value.Type.Kind == ir.Bool || names.Polarity(names.Called(site)) != 0
	}
	return false
}

// mayAuthenticate reports whether any of a list of middleware is a library's, or guards the handler that it wraps.
func (v *serving) mayAuthenticate(list *program.Value) bool {
	all, listed := v.Elements(list)
	return !listed || slices.ContainsFunc(all, func(middleware *program.Value) bool {
		return slices.ContainsFunc(v.PointsTo(valueflow.Ref{Value: middleware}), func(l *pointsto.Location) bool {
			if l.Object.Kind != pointsto.Function || l.Object.Site.Symbol.Func == nil {
				return true
			}
			return v.guardsForward(l.Object.Site.Symbol.Func)
		})
	})
}

func (v *serving) guardsForward(fn *program.Func) bool {
	return slices.ContainsFunc(fn.Values, func(value *program.Value) bool {
		if value.Op == ir.Closure && value.Symbol.Func != nil && value.Symbol.Func.Parent == fn {
			return v.guardsForward(value.Symbol.Func)
		}
		return value.IsCall() && isForward(value) && v.isGuarded(valueflow.Ref{Value: value})
	})
}

// demandsCertificate reports whether a listener has a TLS configuration that asks clients for a certificate.
func (v *serving) demandsCertificate(l *listener) bool {
	var starts pointsto.Set
	for _, operand := range l.at.Value.Args {
		for _, origin := range v.Origins(l.at.With(operand)) {
			starts = pointsto.Union(starts, v.PointsTo(origin.Ref))
			for _, arg := range origin.Site().Args {
				starts = pointsto.Union(starts, v.PointsTo(origin.With(arg)))
			}
		}
	}
	return slices.ContainsFunc(v.Settings(model.Authenticate), func(w *valueflow.Write) bool {
		return slices.ContainsFunc(v.Written(w, nil), func(field *pointsto.Location) bool { return v.Pointers.Leads(starts, field) })
	})
}
