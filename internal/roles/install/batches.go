package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
)

// classifyBatch judges the commit of a batch by what was queued for it.
func (r *run) classifyBatch(in *Install) {
	var flush *Install
	for _, queued := range r.queuedFor(in.At) {
		row := r.Row(queued.Value, queued.Frame, queueEffects...)
		part := &Install{Data: queued.WithEach(queued.Value.Data(row))}
		does := map[model.Effect]action{model.QueueAdd: adding, model.QueueRemove: removing, model.QueueReset: flushing}[row.Effect]
		r.classifyRule(part, r.ruleOf(part.Data), does)
		in.Replaces, in.Extends = in.Replaces || part.Replaces, in.Extends || part.Extends
		switch {
		case queued.Value.Symbol.Row(model.NewChain) != nil:
			in.builds = true
		case !part.Widens:
		case does == flushing:
			flush = part
		default:
			in.Widens, in.lifts, in.Data = true, part.lifts, append(in.Data, part.Data...)
			in.rule.words = append(in.rule.words, part.rule.words...)
		}
	}
	switch {
	case flush != nil && !in.Extends:
		in.Verb, in.Widens, in.lifts = "flushes", true, true
	case in.Replaces:
		in.Verb = "replaces the rules of"
	}
}

var queueEffects = []model.Effect{model.QueueAdd, model.QueueRemove, model.QueueReset}

// queuedFor returns the queued changes after which commit is the next commit.
func (r *run) queuedFor(commit valueflow.Ref) (queued []valueflow.Ref) {
	var earlier []valueflow.Ref
	for _, call := range r.batching {
		switch {
		case call == commit || !valueflow.Precedes(call, commit):
		case r.Row(call.Value, nil, model.Apply) != nil:
			earlier = append(earlier, call)
		default:
			queued = append(queued, call)
		}
	}
	return slices.DeleteFunc(queued, func(change valueflow.Ref) bool {
		return slices.ContainsFunc(earlier, func(other valueflow.Ref) bool { return valueflow.Precedes(change, other) })
	})
}

// queuesOrCommits reports whether a call queues a change to a firewall, or commits those that are queued.
func (r *Finder) queuesOrCommits(call valueflow.Ref) bool {
	if r.queueing.Has(call.Value) && r.Row(call.Value, call.Frame, queueEffects...) != nil {
		return true
	}
	return r.candidates.Has(call.Value) && r.Row(call.Value, nil, model.Apply) != nil
}
