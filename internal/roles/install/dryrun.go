package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/text/shell"
)

// isDryRun reports whether a command only checks the change that it spells, as "nft -c add ..." does.
// An option that is added only under some condition does not count.
func (r *Finder) isDryRun(command valueflow.Ref, row *model.Row, x syntax) bool {
	script := r.shellScript(command, row)
	if script.Value == nil {
		words := r.fixedWords(command.With(command.Value.Data(row)[0]))
		if i := slices.IndexFunc(words, isFirewall); i >= 0 {
			return x.hasDryRun(words[i:]) // the options before it are a wrapper's
		}
		return !slices.ContainsFunc(words, shell.IsShell) && x.hasDryRun(words)
	}
	for _, text := range r.Texts(script) {
		for _, words := range shell.Commands(text) {
			if i := slices.IndexFunc(words, isFirewall); i >= 0 && !x.hasDryRun(words[i:]) {
				return false
			}
		}
	}
	return true
}

func isFirewall(word string) bool { return model.FirewallOf(word) != nil }

// hasDryRun reports whether each of the firewalls takes one of the words for its option to change nothing.
func (x syntax) hasDryRun(words []string) bool {
	return !slices.ContainsFunc(x, func(f *model.Firewall) bool { return !slices.ContainsFunc(words, f.DryRun.Matches) })
}

// fixedWords returns, in order, the constants that a list of strings holds on every path.
func (r *Finder) fixedWords(list valueflow.Ref) []string {
	return r.newWords(list, map[valueflow.Ref]bool{})
}

// newWords is fixedWords without the lists that have been seen, since a variable may be appended to itself.
func (r *Finder) newWords(list valueflow.Ref, seen map[valueflow.Ref]bool) (words []string) {
	if list = r.Argument(list); seen[list] {
		return nil
	}
	seen[list] = true
	elements, _ := r.Elements(list.Value)
	for _, element := range elements {
		if v := r.Argument(list.With(element)).Value; v.Op == ir.Const {
			words = append(words, v.Text())
		}
	}
	switch v := list.Value.Plain(); {
	case v.IsBuiltin("append") && len(v.Args) == 2:
		return slices.Concat(r.newWords(list.With(v.Args[0]), seen), r.newWords(list.With(v.Args[1]), seen))
	case v.Op == ir.Phi:
		if start := commonStart(v); start != nil {
			return r.newWords(list.With(start), seen)
		}
	}
	return words
}

// commonStart returns the list from which every choice of a phi is made by appending, or nil.
func commonStart(phi *program.Value) (start *program.Value) {
	seen := map[*program.Value]bool{}
	for queue := []*program.Value{phi}; len(queue) > 0; queue = queue[1:] {
		v := queue[0].Plain()
		switch {
		case seen[v]:
		case v.Op == ir.Phi:
			queue = append(queue, v.Args...)
		case v.IsBuiltin("append"):
			queue = append(queue, v.Args[0])
		case start != nil:
			return nil
		default:
			start = v
		}
		seen[v] = true
	}
	return start
}
