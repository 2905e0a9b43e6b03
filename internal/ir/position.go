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

// WholeLine returns p without its column.
func (p Position) WholeLine() Position {
	p.Column = 0
	return p
}

// Covers reports whether q lies in the file of p, from its line to the line last.
func (p Position) Covers(q Position, last int) bool {
	if q.Package != p.Package || q.File != p.File {
		return false
	}
	return p.Line <= q.Line && q.Line <= last
}
