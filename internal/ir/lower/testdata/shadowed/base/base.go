package base

type Conn struct{}

func (*Conn) reset(code int, reason string) {}

func (*Conn) drain() {}

func (c *Conn) Close() { c.reset(0, "closed") }
