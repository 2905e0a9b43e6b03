package ir

import (
	"encoding/binary"
	"errors"
)

// Encode returns the bytes of p. Equal packages give equal bytes.
func Encode(p *Package) []byte {
	instrs := 0
	for i := range p.Funcs {
		instrs += len(p.Funcs[i].Instrs)
	}
	const bytesPerInstr = 20 // with its share of the tables; a guess that spares copying
	c := &codec{writing: true, data: make([]byte, 0, instrs*bytesPerInstr)}
	c.pkg(p)
	return c.data
}

// Decode is the inverse of Encode.
func Decode(data []byte) (*Package, error) {
	c, p := &codec{data: data}, new(Package)
	c.pkg(p)
	if c.damaged || len(c.data) > 0 {
		return nil, errors.New("the lowered form of a package is damaged")
	}
	return p, nil
}

// A codec walks a package in either direction, so the layout is stated once.
// It exists because gob costs several times more and numbers types by first use.
type codec struct {
	data    []byte
	writing bool
	damaged bool
}

func (c *codec) pkg(p *Package) {
	c.text(&p.Path)
	c.text(&p.Name)
	c.text(&p.Platform)
	list(c, &p.BadDirectives, (*codec).step)
	list(c, &p.Strings, (*codec).text)
	list(c, &p.Files, (*codec).text)
	list(c, &p.Types, (*codec).typ)
	list(c, &p.Funcs, (*codec).function)
	list(c, &p.Directives, (*codec).directive)
}

func (c *codec) step(s *Note) {
	c.text(&s.Pos.Package)
	c.text(&s.Pos.File)
	number(c, &s.Pos.Line)
	number(c, &s.Pos.Column)
	c.text(&s.Message)
}

func (c *codec) directive(d *Directive) {
	c.text(&d.Symbol)
	c.text(&d.Role)
	c.flag(&d.Negated)
	c.pos(&d.Pos)
}

func (c *codec) typ(t *Type) {
	number(c, &t.Kind)
	number(c, &t.Symbol)
	c.flag(&t.Generic)
	number(c, &t.Elem)
	number(c, &t.Key)
	list(c, &t.Members, (*codec).member)
	list(c, &t.Methods, (*codec).member)
	c.pos(&t.Pos)
}

func (c *codec) member(m *Member) {
	number(c, &m.Name)
	number(c, &m.Type)
	number(c, &m.Detail)
	c.pos(&m.Pos)
}

func (c *codec) function(f *Func) {
	number(c, &f.Symbol)
	number(c, &f.Parent)
	c.flag(&f.Method)
	list(c, &f.Results, number)
	c.pos(&f.Pos)
	list(c, &f.Instrs, (*codec).instr)
	list(c, &f.Args, number)
	list(c, &f.Blocks, (*codec).block)
	list(c, &f.Edges, (*codec).edge)
}

func (c *codec) edge(e *Edge) {
	number(c, &e.Call)
	number(c, &e.Callee)
}

func (c *codec) block(b *Block) {
	number(c, &b.End)
	list(c, &b.Preds, number)
	list(c, &b.Succs, number)
}

func (c *codec) instr(in *Instr) {
	number(c, &in.Op)
	number(c, &in.Mode)
	number(c, &in.Type)
	number(c, &in.Text)
	number(c, &in.Name)
	number(c, &in.Index)
	number(c, &in.Arity)
	c.pos(&in.Pos)
}

func (c *codec) pos(p *Pos) {
	number(c, &p.File)
	number(c, &p.Line)
	number(c, &p.Column)
}

func (c *codec) flag(b *bool) {
	var n uint8
	if *b {
		n = 1
	}
	if number(c, &n); !c.writing {
		*b = n != 0
	}
}

func (c *codec) text(s *string) {
	n := c.length(len(*s))
	if c.writing {
		c.data = append(c.data, *s...)
		return
	}
	*s, c.data = string(c.data[:n]), c.data[n:]
}

// length refuses a count that the remaining bytes could not hold.
func (c *codec) length(n int) int {
	if number(c, &n); !c.writing && (n < 0 || n > len(c.data)) {
		c.damaged, c.data = true, nil
		return 0
	}
	return n
}

func number[N ~uint8 | ~int32 | ~int64 | ~int](c *codec, n *N) {
	if c.writing {
		c.data = binary.AppendVarint(c.data, int64(*n))
		return
	}
	v, size := binary.Varint(c.data)
	if size <= 0 {
		c.damaged, c.data = true, nil
		return
	}
	*n, c.data = N(v), c.data[size:]
}

func list[T any](c *codec, items *[]T, item func(*codec, *T)) {
	if n := c.length(len(*items)); !c.writing && n > 0 {
		*items = make([]T, n)
	}
	for i := range *items {
		item(c, &(*items)[i])
	}
}
