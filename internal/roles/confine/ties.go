package confine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// ties holds the code and the types to which the signs apply, beyond their own functions.
type ties struct {
	called      map[*program.Func]*Sign           // the functions that code with a sign may run
	handled     map[*program.Type]*Sign           // the types that such code handles
	leading     map[*program.Func]bool            // the functions that lead to a firewall
	changing    map[*program.Func]bool            // those among them that do so without much dispatch
	dispatching map[*program.Func]bool            // those that do so by one call of their own that is dynamic or leaves the package
	steering    map[*program.Symbol]*program.Func // the fields and variables that those read
}

// A Closeness says how closely a sign is tied to some code.
type Closeness uint8

const (
	Untied Closeness = iota
	Loose            // it is connected through calls or types with a name for confinement, of which any large program has some
	Hosted           // likewise with an extension point
	Fenced           // likewise with a sandbox or a firewall
	Far              // likewise with a guest, a supervisor or a proxy
	Near             // the sign lies in that code or its data, or in its package
)

// Tie returns the closest sign that applies to some code, to the callers that use it, or to the fields and variables that it reads.
func (s *Signs) Tie(code, callers []*program.Func, data []*program.Symbol) (*Sign, Closeness) {
	if s.ties == nil {
		s.ties = s.findTies()
	}
	if sign := s.nearAny(code, data[:min(len(data), nearFields)]); sign != nil {
		return sign, Near
	}
	var far *Sign
	for _, fn := range slices.Concat(code, callers) {
		far = stronger(stronger(far, s.near(fn)), s.ties.called[fn])
		if receiver := fn.Outermost().Receiver(); receiver != nil {
			far = stronger(far, s.ties.handled[receiver.Type.Deref()])
		}
		if s.ties.leading[fn] && !fn.IsStart() {
			far = stronger(far, leadsToFirewall(fn))
		}
	}
	for _, symbol := range data {
		far = stronger(far, s.ties.handled[symbol.Owner])
	}
	switch {
	case far == nil:
		return nil, Untied
	case far.kind == gateway:
		return far, Far
	case far.kind == naming:
		return far, Loose
	case far.kind == extension:
		return far, Hosted
	}
	return far, Fenced
}

// nearFields is how many of the fields that lead to some rules are their own: the rule, its table, and what holds that.
const nearFields = 4

// nearAny returns the first sign that lies in some code or data, or nil.
func (s *Signs) nearAny(code []*program.Func, data []*program.Symbol) *Sign {
	for _, fn := range code {
		if sign := s.near(fn); sign != nil {
			return sign
		}
	}
	for _, symbol := range data {
		if sign := cmp.Or(named(symbol), s.ofType[symbol.Owner], s.inPackage[symbol.Pkg]); sign != nil {
			return sign
		}
	}
	// The firewall must be made from the very table, and not from something that leads to it.
	i := slices.IndexFunc(data, func(symbol *program.Symbol) bool { return symbol.Type == nil || symbol.Type.IsCollection() })
	if i >= 0 && s.ties.steering[data[i]] != nil {
		return leadsToFirewall(s.ties.steering[data[i]])
	}
	return nil
}

// stronger returns the sign whose kind applies to more, or else the first. Either may be nil.
func stronger(a, b *Sign) *Sign {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	if b.kind < a.kind {
		return b
	}
	return a
}

// near returns a sign in fn or its package, or in the name of something that it uses.
func (s *Signs) near(fn *program.Func) *Sign {
	if sign := cmp.Or(s.ownSign(fn), s.inPackage[fn.Pkg]); sign != nil {
		return sign
	}
	for _, v := range fn.Values {
		if sign := cmp.Or(named(v.Symbol), s.ofType[v.Type.Deref()]); sign != nil {
			return sign
		}
	}
	if s.ties.changing[fn] && !fn.IsStart() {
		return leadsToFirewall(fn)
	}
	return nil
}

func leadsToFirewall(fn *program.Func) *Sign {
	return &Sign{fn.Pos(), fn.String() + " changes the firewall", firewall}
}

// ownSign returns a sign in fn or the declaration around it, or in the name of its receiver's type.
func (s *Signs) ownSign(fn *program.Func) *Sign {
	declaration := fn.Outermost()
	sign := cmp.Or(s.inFunc[fn], s.inFunc[declaration])
	if receiver := declaration.Receiver(); receiver != nil {
		sign = cmp.Or(sign, s.ofType[receiver.Type.Deref()])
	}
	return sign
}

func (s *Signs) findTies() *ties {
	t := &ties{
		called:      map[*program.Func]*Sign{},
		handled:     map[*program.Type]*Sign{},
		leading:     program.Reaching(s.firewalls),
		changing:    map[*program.Func]bool{},
		dispatching: map[*program.Func]bool{},
		steering:    map[*program.Symbol]*program.Func{},
	}
	for _, fn := range s.firewalls {
		t.change(fn)
	}
	maps.Copy(t.changing, t.dispatching)
	for _, fn := range s.prog.Funcs {
		sign := stronger(s.ownSign(fn), s.inPackage[fn.Pkg])
		if sign != nil && sign.kind != proxied {
			t.call(fn, sign)
		}
		sign = cmp.Or(sign, s.wiredBy(fn))
		for _, v := range fn.Values {
			if sign != nil {
				t.handle(v.Type, sign)
			}
			if t.changing[fn] && !fn.IsStart() && isSetting(v) {
				t.steering[v.Symbol] = cmp.Or(t.steering[v.Symbol], fn)
			}
		}
	}
	// The function that calls an extension point may pass it any of the types that it uses.
	for _, call := range s.handOvers {
		sign := &Sign{call.Pos(), call.Args[0].Type.Name() + " is an extension point", gateway}
		for _, v := range call.Func().Values {
			t.handle(v.Type, sign)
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

// isSetting reports whether v names a variable of the program, or a field that is not one of a generic container.
func isSetting(v *program.Value) bool {
	if v.IsOwnField() {
		return !v.Symbol.Owner.Generic
	}
	return v.Op == ir.Global
}

// wiredBy returns the sign of some code or type that fn uses. Any other type that fn uses is assumed to be passed to that.
func (s *Signs) wiredBy(fn *program.Func) *Sign {
	for _, v := range fn.Values {
		var sign *Sign
		if t := v.Type.Innermost(); t.Symbol != nil {
			sign = cmp.Or(s.ofType[t], s.inPackage[t.Symbol.Pkg])
		}
		if v.Op == ir.Call && v.Symbol.Func != nil {
			sign = cmp.Or(sign, s.ownSign(v.Symbol.Func), s.inPackage[v.Symbol.Pkg])
		}
		if sign != nil {
			return sign
		}
	}
	return nil
}

// change marks fn and its static callers in the same package. A dynamic call, or one from another package, is followed
// one step only: a firewall often stands behind an interface, and transitively most of a program leads to it.
func (t *ties) change(fn *program.Func) {
	if t.changing[fn] {
		return
	}
	t.changing[fn] = true
	for _, call := range fn.Callers {
		switch caller := call.Func(); {
		case len(call.Targets()) == 0:
		case call.Op == ir.Call && caller.Pkg == fn.Pkg, fn.Parent == caller:
			t.change(caller)
		default:
			t.dispatching[caller] = true
		}
	}
}

// handle marks a type, and those that it points to or holds as elements.
func (t *ties) handle(typ *program.Type, sign *Sign) {
	for ; typ != nil && stronger(t.handled[typ], sign) != t.handled[typ]; typ = typ.Elem {
		t.handled[typ] = sign
	}
}

// call marks fn, and all that it calls, starts or takes as a value.
func (t *ties) call(fn *program.Func, sign *Sign) {
	if stronger(t.called[fn], sign) == t.called[fn] {
		return
	}
	t.called[fn] = sign
	for _, v := range fn.Values {
		if isFuncValue := v.Op == ir.Closure || v.Op == ir.Bound; isFuncValue && v.Symbol.Func != nil {
			t.call(v.Symbol.Func, sign)
		}
		if sign.kind != gateway && v.IsGuessed() {
			continue // through such calls, any code reaches all of a large program
		}
		for _, callee := range v.Callees() {
			t.call(callee, sign)
		}
	}
}
