package confine

import (
	"cmp"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// ties holds what the signs speak for beyond their own code.
type ties struct {
	called   map[*program.Func]*Sign           // the functions that code with a sign may run
	handled  map[*program.Type]*Sign           // the types that such code handles
	leading  map[*program.Func]bool            // the functions that lead to a firewall
	steering map[*program.Symbol]*program.Func // the fields and variables that such functions read
}

// Tie returns a sign that speaks for some code, or for the fields and variables that it
// reads, or nil. The sign is near if it lies in that code or data, or in its package.
func (s *Signs) Tie(code []*program.Func, data []*program.Symbol) (sign *Sign, isNear bool) {
	if s.ties == nil {
		s.ties = s.findTies()
	}
	for _, fn := range code {
		sign = cmp.Or(sign, s.near(fn))
	}
	for _, symbol := range data {
		sign = cmp.Or(sign, named(symbol), s.ofType[symbol.Owner], s.inPackage[symbol.Pkg])
		if fn := s.ties.steering[symbol]; fn != nil {
			sign = cmp.Or(sign, leadsToFirewall(fn))
		}
	}
	if sign != nil {
		return sign, true
	}
	for _, fn := range code {
		sign = cmp.Or(sign, s.ties.called[fn])
		if receiver := fn.Outermost().Receiver(); receiver != nil {
			sign = cmp.Or(sign, s.ties.handled[receiver.Type.Deref()])
		}
	}
	for _, symbol := range data {
		sign = cmp.Or(sign, s.ties.handled[symbol.Owner])
	}
	return sign, false
}

// near returns a sign in fn or its package, or in the name of something that it uses.
func (s *Signs) near(fn *program.Func) *Sign {
	if sign := cmp.Or(s.borne(fn), s.inPackage[fn.Pkg]); sign != nil {
		return sign
	}
	for _, v := range fn.Values {
		if sign := cmp.Or(named(v.Symbol), s.ofType[v.Type.Deref()]); sign != nil {
			return sign
		}
	}
	if s.ties.leading[fn] && !fn.IsStart() {
		return leadsToFirewall(fn)
	}
	return nil
}

func leadsToFirewall(fn *program.Func) *Sign {
	return &Sign{fn.Pos(), fn.String() + " changes the firewall", firewall}
}

// borne returns a sign in fn or the declaration around it, or in the name of its receiver's type.
func (s *Signs) borne(fn *program.Func) *Sign {
	declaration := fn.Outermost()
	sign := cmp.Or(s.inFunc[fn], s.inFunc[declaration])
	if receiver := declaration.Receiver(); receiver != nil {
		sign = cmp.Or(sign, s.ofType[receiver.Type.Deref()])
	}
	return sign
}

func (s *Signs) findTies() *ties {
	t := &ties{
		called:   map[*program.Func]*Sign{},
		handled:  map[*program.Type]*Sign{},
		leading:  program.Reaching(s.firewalls),
		steering: map[*program.Symbol]*program.Func{},
	}
	for _, fn := range s.prog.Funcs {
		sign := cmp.Or(s.borne(fn), s.inPackage[fn.Pkg])
		if sign != nil {
			t.call(fn, sign)
		}
		sign = cmp.Or(sign, s.wiredBy(fn))
		for _, v := range fn.Values {
			if sign != nil {
				t.handle(v.Type, sign)
			}
			if t.leading[fn] && !fn.IsStart() && v.Symbol != nil && !v.IsCall() {
				t.steering[v.Symbol] = cmp.Or(t.steering[v.Symbol], fn)
			}
		}
	}
	for _, holder := range s.prog.Types {
		for _, field := range holder.Fields {
			if sign := cmp.Or(named(field), s.ofType[holder]); sign != nil {
				t.handle(field.Type, sign)
			}
		}
	}
	return t
}

// wiredBy returns the sign of some code or type that fn uses. What else it handles, it may hand to that.
func (s *Signs) wiredBy(fn *program.Func) *Sign {
	for _, v := range fn.Values {
		var sign *Sign
		if t := v.Type.Innermost(); t.Symbol != nil {
			sign = cmp.Or(s.ofType[t], s.inPackage[t.Symbol.Pkg])
		}
		if v.Op == ir.Call && v.Symbol.Func != nil {
			sign = cmp.Or(sign, s.borne(v.Symbol.Func), s.inPackage[v.Symbol.Pkg])
		}
		if sign != nil {
			return sign
		}
	}
	return nil
}

// handle marks a type, and those that it points to or holds as elements.
func (t *ties) handle(typ *program.Type, sign *Sign) {
	for ; typ != nil && t.handled[typ] == nil; typ = typ.Elem {
		t.handled[typ] = sign
	}
}

// call marks fn, and all that it calls, starts or takes as a value.
func (t *ties) call(fn *program.Func, sign *Sign) {
	if t.called[fn] != nil {
		return
	}
	t.called[fn] = sign
	for _, v := range fn.Values {
		if (v.Op == ir.Closure || v.Op == ir.Bound) && v.Symbol.Func != nil {
			t.call(v.Symbol.Func, sign)
		}
		for _, callee := range v.Callees() {
			t.call(callee, sign)
		}
	}
}
