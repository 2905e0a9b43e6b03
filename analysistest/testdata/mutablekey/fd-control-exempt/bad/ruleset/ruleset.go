// Package ruleset says which socket calls a tool may make.
package ruleset

type Set struct {
	Blocked map[int32]bool
	Exempt  uint64
}

func (s *Set) Permit(nr int32, channel uint64) bool {
	if channel == s.Exempt { // want "key-fd"
		return true
	}
	return !s.Blocked[nr]
}
