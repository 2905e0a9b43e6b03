package aliasing

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
)

// A reach says how the tool can connect to a listener.
type reach struct {
	where, why string
	site       *program.Value
	level      evidence.Level
}

// An address is where a listener listens.
type address struct {
	valueflow.Ref
	listen *program.Value // the call, if the program makes it itself
	isPath bool
}

// reachOf returns the surest way by which the tool can connect to a listener, or nil.
func (v *serving) reachOf(l *listener) (best *reach) {
	found := []*reach{v.asProxy(l)}
	if v.demandsCertificate(l) {
		return found[0] // the tool has whatever certificate it takes to use the proxy
	}
	for _, a := range v.addressesOf(l) {
		found = append(found, v.asGiven(a))
		if a.isPath {
			found = append(found, v.underMount(a))
		} else {
			found = append(found, v.inSharedNetwork())
		}
	}
	for _, r := range found {
		if r == nil {
			continue
		}
		if best == nil || r.level > best.level {
			best = r
		}
	}
	return best
}

func (v *serving) addressesOf(l *listener) (addresses []address) {
	subject := l.at.With(l.at.Value.Operand(l.row.Subject))
	if subject.Value.Type.Kind == ir.String {
		return []address{{Ref: subject}}
	}
	for _, field := range v.fieldsOf(v.PointsTo(subject), model.Listen, l.at.Frame) {
		addresses = append(addresses, address{Ref: field})
	}
	for _, origin := range v.Origins(subject) {
		call := origin.Site()
		if row := v.Row(call, nil, model.Listen); row != nil && call.Operand(row.Subject) != nil {
			isPath := slices.ContainsFunc(v.Texts(origin.With(call.Operand(row.Key))), func(network string) bool { return !strings.HasPrefix(network, "tcp") })
			addresses = append(addresses, address{origin.With(call.Operand(row.Subject)), call, isPath})
		}
	}
	return addresses
}

// asProxy returns the reach of a listener whose requests are also judged by their host and sent on: its clients are the tools.
func (v *serving) asProxy(l *listener) *reach {
	q := valueflow.Query{Derive: true, Ascend: true, Admit: v.CarriesDestination}
	isServed := func(s *valueflow.Step) bool {
		handles := func(w *way) bool { return w.handler == s.Value.Func() }
		return s.Value.Op == ir.Param && v.IsHostOfRequest(s) && slices.ContainsFunc(l.ways, handles)
	}
	if len(l.row.Data) == 0 {
		q.Admit = func(s *valueflow.Step) bool { return v.CarriesDestination(s) || isStream(s.Value.Type) }
		isServed = func(s *valueflow.Step) bool { return s.Site() == l.at.Value }
	}
	var best *reach
	for _, d := range v.Decisions {
		for _, c := range d.Checks {
			if best != nil && best.level >= d.Level() {
				continue
			}
			if l.proxy != nil || v.Find(q, c.Subject, isServed) != nil {
				best = &reach{"on the proxy's own listener", d.Func.String() + " judges the tool's requests on this listener", c.Site(), d.Level()}
			}
		}
	}
	return best
}

// isStream reports whether t is a connection, a reader of one, or a request that is read from one.
func isStream(t *program.Type) bool {
	if t.In(model.Connection, model.Request) || t.Deref().HasMethod("Read") {
		return true
	}
	return t.Is("bufio", "Reader") || t.Is("bufio", "Scanner")
}

func (v *serving) asGiven(a address) *reach {
	to := v.given.values[a.listen]
	for _, text := range v.Texts(a.Ref) {
		if isSpecific(text) && !strings.HasSuffix(text, ":0") {
			to = surer(to, v.given.spelling(text))
		}
	}
	if to == nil {
		return nil
	}
	return &reach{"at an address that the tool is given", "the tool is started with the address", to.start, to.level}
}

// underMount returns the reach of a socket in a directory that is opened to the tool. Connecting needs no right to write there.
func (v *serving) underMount(a address) *reach {
	for _, m := range v.mounts() {
		if m.source == "" || m.inherited {
			continue
		}
		for _, text := range v.Texts(a.Ref) {
			if _, holds := cutDir(absolute(text), m.source); holds && isSpecific(text) {
				return &reach{"on a socket under " + valueflow.Readable(m.source), "the tool is given " + m.String(), m.site, m.level}
			}
		}
	}
	return nil
}

// cloneNewNet is CLONE_NEWNET.
const cloneNewNet = 0x40000000

// inSharedNetwork returns the reach of any TCP listener for a child that only a proxy variable keeps in.
func (v *serving) inSharedNetwork() *reach {
	if v.hasOwnNetwork() {
		return nil
	}
	for _, child := range v.Children {
		// Of the launchers, only one that has to be asked to unshare the network leaves it shared.
		isSeparated := child.Launcher != nil && !slices.Contains(child.Launcher.Network, "--unshare-net")
		if isSeparated || !child.Evidence.Has(evidence.BehindProxy) {
			continue
		}
		level := child.Level()
		if len(v.Installer.ConfiningCalls()) > 0 {
			level = evidence.Doubtful // the filter may keep it from that port
		}
		return &reach{"in the network namespace that the tool shares", "the tool starts with no network namespace of its own", child.Start, level}
	}
	return nil
}

// separatesNetwork reports whether the program anywhere makes a network namespace, or has a firewall confine a tool.
func (v *serving) separatesNetwork() bool {
	for _, w := range v.Settings(model.Isolate) {
		if w.Value != nil && v.MayHaveBits(valueflow.Ref{Value: w.Value}, cloneNewNet) {
			return true
		}
	}
	setsNetwork := func(o option) bool { return slices.Contains(o.Launcher.Network, o.Text) }
	if slices.ContainsFunc(optionsOf(v.Subject), setsNetwork) {
		return true
	}
	return slices.ContainsFunc(v.Installer.ConfiningCalls(), func(call *program.Value) bool {
		level, _ := v.Installer.Confines(valueflow.Ref{Value: call})
		return level == evidence.Certain && v.Row(call, nil, model.Restrict, model.RestrictThread) == nil
	})
}
