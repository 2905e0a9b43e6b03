package shadowed

import "github.com/policylint/policylint/internal/ir/lower/testdata/shadowed/base"

type Session struct{ *base.Conn }

func (*Session) reset() {}

func Restart(s *Session) { s.reset() }
