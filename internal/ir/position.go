package ir

import "cmp"

// A Position names a place in source by import path and base name,
// which stay true when a cached result outlives its checkout.
type Position struct {
	Package string
	File    string
	Line    int
	Column  int // in bytes, from 1
}

// Compare orders positions by package, file, line and column.
func (p Position) Compare(q Position) int {
	return cmp.Or(
		cmp.Compare(p.Package, q.Package),
		cmp.Compare(p.File, q.File),
		cmp.Compare(p.Line, q.Line),
		cmp.Compare(p.Column, q.Column),
	)
}

// A Note says something about a place in source.
type Note struct {
	Pos     Position
	Message string
}
