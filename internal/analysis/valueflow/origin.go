package valueflow

// Origins returns where the memory or descriptors that refs stand for are made, anywhere in the program.
func (g *Graph) Origins(refs ...Ref) []*Step {
	return g.OriginsBy(Query{Heap: true, Ascend: true}, refs...)
}

// OriginsBy returns the origins that a query reaches.
func (g *Graph) OriginsBy(q Query, refs ...Ref) []*Step {
	var origins []*Step
	q.Origin = func(s *Step) { origins = append(origins, s) }
	g.Slice(q, refs...)
	return origins
}
