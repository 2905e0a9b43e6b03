// Package confine finds the signs that a program confines something, and the code to which each sign applies.
//
// A sign is a call, a constant, a name or a declared role. Signs are overapproximated, since a program that has
// none is not analysed further. How closely a sign is tied to a decision is one piece of the evidence on that.
package confine

import (
	"cmp"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/declared"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/tool"
)

// A Sign is a place that shows confinement.
type Sign struct {
	Pos     ir.Position
	Message string
	kind    kind
}

// A kind says to how much of the program a sign applies. Earlier kinds apply to more.
type kind uint8

const (
	gateway   kind = iota // a guest, a supervisor, a proxy or a declared role, by which a tool's requests come in: its package, and what that uses
	launch                // a sandbox: likewise, but a tool in it reaches the rest of the program only as a client
	proxied               // a child behind a proxy: its package, and the types that are handled with it, since the proxy may be anyone's
	extension             // an extension point, or a package's name: likewise
	naming                // a name: the code and the types that have it, and what those use
	firewall              // a firewall, which has many uses: only the code that leads to it
)

// Signs holds the signs of one program.
type Signs struct {
	First *Sign

	prog      *program.Program
	inFunc    map[*program.Func]*Sign
	inPackage map[*program.Package]*Sign
	ofType    map[*program.Type]*Sign
	firewalls []*program.Func
	handOvers []*program.Value // the calls that hand work to an extension point
	ties      *ties            // made when first needed
}

// Find returns the signs of a program, or nil if it has none. It reads each
// instruction once and follows nothing, so that ordinary code is nearly free.
func Find(p *program.Program, d declared.Roles) *Signs {
	s := &Signs{prog: p, inFunc: map[*program.Func]*Sign{}, inPackage: map[*program.Package]*Sign{}, ofType: map[*program.Type]*Sign{}}
	for v := range p.Values() {
		if why, k := signAt(p, v, d); why != "" {
			if v.Op == ir.Const {
				v = v.Users()[0]
			}
			s.addFunc(v.Func(), &Sign{v.Pos(), why, k})
		}
	}
	s.findOffline()
	s.findTypes()
	s.findFuncs(d)
	s.findHosts()
	for _, pkg := range p.Packages {
		for _, directive := range pkg.Directives {
			if !directive.Negated {
				s.addPackage(pkg, &Sign{pkg.Position(directive.Pos), "a role is declared", gateway})
			}
		}
	}
	if s.First == nil {
		return nil
	}
	return s
}

func (s *Signs) addFunc(fn *program.Func, sign *Sign) {
	s.First = cmp.Or(s.First, sign)
	if sign.kind == firewall {
		s.firewalls = append(s.firewalls, fn)
		return
	}
	if s.inFunc[fn] = cmp.Or(s.inFunc[fn], sign); sign.kind <= proxied {
		s.addPackage(fn.Pkg, sign)
	}
}

func (s *Signs) addPackage(pkg *program.Package, sign *Sign) {
	s.First, s.inPackage[pkg] = cmp.Or(s.First, sign), stronger(s.inPackage[pkg], sign)
}

func named(symbol *program.Symbol) *Sign {
	if symbol == nil || symbol.Pkg == nil || !names.IsConfinement(symbol.Base()) {
		return nil
	}
	return &Sign{symbol.Pos, symbol.String() + " is named for confinement", naming}
}

func (s *Signs) findTypes() {
	for _, t := range s.prog.Types {
		if tool.IsExtensionPoint(t) {
			s.addPackage(t.Symbol.Pkg, &Sign{t.Symbol.Pos, t.Name() + " is an extension point", extension})
		}
		if sign := named(t.Symbol); sign != nil {
			s.First, s.ofType[t] = cmp.Or(s.First, sign), sign
		}
		for _, field := range t.Fields {
			s.First = cmp.Or(s.First, named(field))
		}
	}
}

// findHosts finds the functions that hand work to an extension point. The sign is theirs, and that of their receiver's type.
func (s *Signs) findHosts() {
	if s.First == nil {
		return
	}
	for v := range s.prog.Values() {
		if v.Op != ir.Invoke && v.Op != ir.Apply {
			continue
		}
		if len(v.Args) < 2 || !tool.IsExtensionPoint(v.Args[0].Type) {
			continue
		}
		sign, host := &Sign{v.Pos(), v.Args[0].Type.Name() + " is an extension point", extension}, v.Func().Outermost()
		s.handOvers = append(s.handOvers, v)
		s.inFunc[host] = stronger(s.inFunc[host], sign)
		if receiver := host.Receiver(); receiver != nil {
			s.ofType[receiver.Type.Deref()] = stronger(s.ofType[receiver.Type.Deref()], sign)
		}
	}
}

func (s *Signs) findFuncs(d declared.Roles) {
	seen := map[*program.Package]bool{}
	for _, fn := range s.prog.Funcs {
		if fn.Pos().Line == 0 || fn.Parent != nil {
			continue
		}
		if !seen[fn.Pkg] && names.IsConfinement(fn.Pkg.Name) {
			s.addPackage(fn.Pkg, &Sign{fn.Pos(), "package " + fn.Pkg.Name + " is named for confinement", extension})
		}
		seen[fn.Pkg] = true
		if sign := named(fn.Symbol); sign != nil {
			s.addFunc(fn, sign)
		}
		if d.GivesAny(fn.Symbol) {
			s.addFunc(fn, &Sign{fn.Pos(), fn.String() + " has a declared role", gateway})
		}
	}
}

var (
	gatewayEffects  = []model.Effect{model.Reply, model.Continue, model.Proxy, model.Guest, model.HostFunction, model.Symbol}
	launchEffects   = []model.Effect{model.Restrict, model.RestrictThread, model.Isolate, model.Attach}
	firewallEffects = []model.Effect{model.Apply, model.QueueAdd, model.RuleAdd}
)

// signAt says how an instruction shows confinement, or returns "".
func signAt(p *program.Program, v *program.Value, d declared.Roles) (why string, k kind) {
	switch {
	case d.GivesAny(v.Symbol):
		return v.Symbol.String() + " has a declared role", gateway
	case v.Op == ir.Field && v.Symbol.Row(model.Isolate) != nil:
		return "a child is started with " + v.Symbol.String(), launch
	case v.Op == ir.Field && v.Symbol.Row(model.Environment) != nil && tool.MentionsProxy(v.Func()):
		return "a child is started behind a proxy", proxied
	case v.Op == ir.Const && opensTunnel(v.Text()):
		return "the program is a forward proxy: it opens CONNECT tunnels", gateway
	case v.Op == ir.Const && sandboxIn(v.Text()) != "":
		return "a script of the program runs " + sandboxIn(v.Text()), launch
	case !v.IsCall():
		return "", 0
	case p.Row(v, nil, gatewayEffects...) != nil:
		return "the program calls " + v.Symbol.String(), gateway
	case p.Row(v, nil, launchEffects...) != nil:
		return "the program calls " + v.Symbol.String(), launch
	case p.Row(v, nil, firewallEffects...) != nil:
		return "the program calls " + v.Symbol.String(), firewall
	}
	switch name := programRunBy(p, v); {
	case name != "" && model.FirewallOf(name) != nil:
		return "the program runs " + name, firewall
	case v.Symbol != nil && v.Symbol.Func == nil && model.IsSandbox(name):
		return "the program runs " + name, launch
	}
	return "", 0
}

func opensTunnel(text string) bool {
	return strings.HasPrefix(text, "HTTP/1.") && strings.Contains(strings.ToLower(text), "200 connection established")
}
