package typestate

import (
	"encoding/binary"
	"math"
	"slices"
)

// A Truth is what is known of a value: nothing, that it is not zero, or the very integer that it is.
// False, nil and the empty string are zero, and so is the length of an empty collection.
type Truth int64

const (
	Zero    Truth = 0
	NonZero Truth = math.MinInt64
	Unknown Truth = math.MinInt64 + 1
)

func truthOf(b bool) Truth {
	if b {
		return NonZero
	}
	return Zero
}

func (t Truth) not() Truth {
	if t == Unknown {
		return Unknown
	}
	return truthOf(t == Zero)
}

// facts is a set that is sorted by key and never changed in place.
type facts []fact

type fact struct {
	key   int32
	truth Truth
}

func (fs facts) find(key int32) (int, bool) {
	return slices.BinarySearchFunc(fs, key, func(f fact, key int32) int { return int(f.key - key) })
}

func (fs facts) get(key int32) Truth {
	if i, ok := fs.find(key); ok {
		return fs[i].truth
	}
	return Unknown
}

func (fs facts) with(key int32, t Truth) facts {
	i, ok := fs.find(key)
	switch {
	case !ok && t == Unknown, ok && fs[i].truth == t:
		return fs
	case !ok:
		return slices.Insert(slices.Clone(fs), i, fact{key, t})
	case t == Unknown:
		return slices.Delete(slices.Clone(fs), i, i+1)
	}
	fs = slices.Clone(fs)
	fs[i].truth = t
	return fs
}

func (fs facts) keep(wanted func(fact) bool) facts {
	if !slices.ContainsFunc(fs, func(f fact) bool { return !wanted(f) }) {
		return fs
	}
	return slices.DeleteFunc(slices.Clone(fs), func(f fact) bool { return !wanted(f) })
}

// implies reports whether fs knows all that other does.
func (fs facts) implies(other facts) bool {
	return !slices.ContainsFunc(other, func(f fact) bool { return fs.get(f.key) != f.truth })
}

// meet returns what both sets know.
func (fs facts) meet(other facts) facts {
	return fs.keep(func(f fact) bool { return other.get(f.key) == f.truth })
}

func (fs facts) encode() string {
	var b []byte
	for _, f := range fs {
		b = binary.AppendVarint(binary.AppendVarint(b, int64(f.key)), int64(f.truth))
	}
	return string(b)
}
