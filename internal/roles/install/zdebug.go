package install

import "slices"

func (in *Install) ZWords() []string {
	w := slices.Clone(in.rule.words)
	slices.Sort(w)
	return slices.Compact(w)
}
