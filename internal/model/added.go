package model

import "slices"

// Added returns, in no order, the rows of s that are not built in.
func (s *Set) Added() (added []*Row) {
	if s == nil {
		return nil
	}
	for key, rows := range s.rows {
		for _, row := range rows[len(Builtin().rows[key]):] {
			if !slices.Contains(added, row) {
				added = append(added, row)
			}
		}
	}
	return added
}

// Name returns the first of the symbols that r speaks of, with its package.
func (r *Row) Name() string { return r.Packages[0] + "." + r.Symbols[0] }
