package valueflow

// A node is a step, as nearly as a slice tells steps apart. It is small and
// holds no pointers, since a slice spends most of its time in its table of nodes.
type node struct {
	subject int32 // a value; if negative, a location
	read    int32 // the instruction that reads the value; for a location, the set that it stands for
	written int32 // for the output of a library call, the operand that it comes from
	path    int32
	context int32 // a frame; if negative, a summary
	flags   flags
}

// flags holds the mark of a step in its low byte, and above that a bit for each of its switches.
type flags uint32

const (
	isEffects flags = 1 << (8 + iota)
	isDistant
	isChanged
	isBase
	isLoaded
	isFinal
)

func (f flags) when(set bool) flags {
	if set {
		return f
	}
	return 0
}

func (s *Step) flags() flags {
	f := flags(s.Mark) | isEffects.when(s.effects) | isDistant.when(s.Distant) | isChanged.when(s.Changed)
	return f | isBase.when(s.Base) | isLoaded.when(s.loaded) | isFinal.when(s.final)
}

func (w *slicer) nodeOf(s *Step) node {
	n := node{flags: s.flags()}
	if s.Path != nil {
		n.path = s.Path.id
	}
	if w.edge != nil {
		n.flags &^= isDistant | isChanged
	}
	if s.cell != nil {
		if n.subject = -1 - s.cell.ID(); s.cells != nil {
			n.read = s.cells.ID
		}
		return n
	}
	if n.subject, n.context = w.canonical(s.Value).ID(), s.Frame.ID(); s.in != nil {
		n.context = -s.in.id
	}
	if s.IsOutput() {
		n.read, n.written = s.Write.Root.ID(), s.Write.Value.ID()
	} else if s.read != nil && w.dependsOnReader(s.Value) {
		n.read = s.read.ID()
	}
	return n
}
