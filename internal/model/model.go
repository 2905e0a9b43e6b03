// Package model describes libraries as data.
package model

// A Set holds library models.
type Set struct{}

// Builtin returns the embedded models.
func Builtin() *Set { return &Set{} }

// With returns s extended by the models in a file.
func (s *Set) With(name string, data []byte) (*Set, error) { return s, nil }
