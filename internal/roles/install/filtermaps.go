package install

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/policy"
)

// A filterMap is what is known of a BPF map.
type filterMap struct {
	name     string
	polarity policy.Polarity
	evidence evidence.Case // that it steers a filter
}

// FilterMap reports whether a BPF map holds policy, by its name or by the program that is attached with it.
func (r *Finder) FilterMap(handle valueflow.Ref) (name string, polarity policy.Polarity, ok bool) {
	m := r.filterMapOf(handle)
	return m.name, m.polarity, m.evidence.Level() == evidence.Certain
}

func (r *Finder) filterMapOf(handle valueflow.Ref) filterMap {
	return r.filterMaps.Get(handle, func() filterMap {
		m := filterMap{name: handle.Value.String()}
		r.weighNames(&m, handle)
		r.weighUse(&m, handle)
		return m
	})
}

// weighNames looks at the fields, variables, tags and paths that a map goes by.
func (r *Finder) weighNames(m *filterMap, handle valueflow.Ref) {
	var aliases []string
	r.Slice(valueflow.Query{Heap: true, Ascend: true, Visit: func(s *valueflow.Step) bool {
		if s.Path != nil {
			return true
		}
		switch v := s.Site(); {
		case v.Op == ir.Index && v.Type.Deref().Kind != ir.Int:
			aliases = append(aliases, r.Texts(s.With(v.Args[1]))...)
		case v.Op == ir.Field:
			aliases = append(aliases, v.Symbol.Base()+" "+v.Symbol.Tag)
			if r.declared.Gives("policy", v.Symbol) {
				m.evidence.Add(evidence.Declared, "it is declared to be policy")
			}
			if r.declared.Withdraws("policy", v.Symbol) {
				m.evidence.Add(evidence.Withdrawn, "it is declared not to be policy")
			}
		case v.IsOpaque() && len(v.Args) > 0 && v.Args[0].Type.Kind == ir.String:
			aliases = append(aliases, r.Texts(s.With(v.Args[0]))...)
		}
		aliases = append(aliases, s.Value.Name())
		return true
	}}, handle)
	for _, alias := range aliases {
		if !names.IsFilterMap(alias) {
			continue
		}
		m.evidence.Add(evidence.NamedForFilter, "it is named for rules")
		if polarity := policy.PolarityOfName(alias); m.polarity == policy.Unknown && polarity != policy.Unknown {
			m.name, m.polarity = valueflow.Readable(strings.Fields(alias)[0]), polarity
		}
	}
}

// weighUse looks at how the program uses a map. One that is loaded with a program which can refuse is that
// program's input if Go fills it with destinations, or fills it with more than tags and never reads it.
func (r *Finder) weighUse(m *filterMap, handle valueflow.Ref) {
	loaders := r.loadersOf(handle)
	isAttached := slices.ContainsFunc(r.Calls(model.Attach), func(attach *program.Value) bool {
		programs := r.loadersOf(valueflow.Ref{}.WithEach(attach.Args)...)
		return r.canRefuse(attach) && slices.ContainsFunc(programs, func(site *program.Value) bool { return slices.Contains(loaders, site) })
	})
	if !isAttached {
		return
	}
	objects := r.PointsTo(handle)
	isOn := func(call *program.Value, effect model.Effect) bool {
		subject := valueflow.Ref{Value: call.Operand(call.Symbol.Row(effect).Subject)}
		return subject.Value.Type == handle.Value.Type && r.PointsTo(subject).Overlaps(objects)
	}
	puts := slices.DeleteFunc(r.Calls(model.MapPut), func(put *program.Value) bool { return !isOn(put, model.MapPut) })
	puts = slices.DeleteFunc(puts, func(put *program.Value) bool { return r.isAllZero(put.Data(put.Symbol.Row(model.MapPut))) })
	isByDestination := slices.ContainsFunc(puts, r.isKeyedByDestination)
	isFilled := slices.ContainsFunc(puts, func(put *program.Value) bool { return !r.storesTag(put) })
	if len(puts) > 0 && !isFilled && !isByDestination {
		return
	}
	m.evidence.Add(evidence.LoadedWithFilter, "it is loaded with a program that can refuse")
	if isByDestination {
		m.evidence.Add(evidence.KeyedByDestination, "the program fills it with destinations")
		return
	}
	isRead := slices.ContainsFunc(r.Calls(model.Lookup), func(lookup *program.Value) bool { return isOn(lookup, model.Lookup) })
	if isFilled && !isRead {
		m.evidence.Add(evidence.OnlyFilled, "the program fills it and never reads it")
	}
}

// canRefuse reports whether a call attaches, or detaches, a program that can refuse egress, going by its attach type.
func (r *Finder) canRefuse(attach *program.Value) bool {
	row := r.Row(attach, nil, model.Attach, model.Detach)
	if row == nil {
		return false
	}
	attachType := r.Flags(valueflow.Ref{Value: attach}, row)
	if attachType.Path == nil {
		return true
	}
	origins := r.Origins(attachType)
	return len(origins) == 0 || slices.ContainsFunc(origins, func(origin *valueflow.Step) bool {
		constant := r.NamedConstant(origin.Value)
		return constant == nil || constant.Row(model.Observe) == nil
	})
}

// loadersOf returns the library calls and parameters by which the objects in some values come into sight.
func (r *Finder) loadersOf(refs ...valueflow.Ref) (sites []*program.Value) {
	var visit func(pointsto.Set)
	seen := map[*pointsto.Location]bool{}
	visit = func(set pointsto.Set) {
		for _, l := range set {
			if seen[l] {
				continue
			}
			seen[l] = true
			if l.Object.Kind == pointsto.External {
				site, _ := l.Object.Site.Source()
				sites = append(sites, site)
				continue
			}
			visit(l.Parts())
			visit(r.Pointers.Pointees(l))
		}
	}
	for _, ref := range refs {
		visit(r.PointsTo(ref))
	}
	return sites
}

func (r *Finder) isAllZero(values []*program.Value) bool {
	c := r.ContentOf(valueflow.Ref{}.WithEach(values)...)
	return len(c.Subject()) == 0 && len(c.Constants) == 0
}
