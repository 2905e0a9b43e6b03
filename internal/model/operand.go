package model

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// An Operand names part of a call. The zero Operand names nothing.
type Operand struct {
	Kind  OperandKind
	Index int
	Elem  bool // what the operand contains, rather than the operand itself
}

// An OperandKind says which part of a call an Operand counts in.
type OperandKind uint8

const (
	None     OperandKind = iota
	Receiver             // recv
	Argument             // arg0, not counting a receiver
	Rest                 // arg1...: that argument and all after it
	Result               // result, result1
	Callback             // param0: a parameter of a function that the call is given
)

var operandSyntax = regexp.MustCompile(`^(?:recv|arg([0-9]{1,2})(\.\.\.)?|result([0-9]{1,2})?|param([0-9]{1,2}))(\[\])?$`)

// UnmarshalText reads forms such as "recv", "arg1", "arg1...", "result[]" and "param0".
func (o *Operand) UnmarshalText(text []byte) error {
	s := strings.TrimSpace(string(text))
	m := operandSyntax.FindStringSubmatch(s)
	if m == nil {
		return fmt.Errorf("%q is no operand; write recv, argN, argN..., result, resultN or paramN, with [] for its contents", s)
	}
	index, _ := strconv.Atoi(m[1] + m[3] + m[4])
	*o = Operand{Kind: Result, Index: index, Elem: m[5] != ""}
	switch {
	case strings.HasPrefix(s, "recv"):
		o.Kind = Receiver
	case m[2] != "":
		o.Kind = Rest
	case m[1] != "":
		o.Kind = Argument
	case m[4] != "":
		o.Kind = Callback
	}
	return nil
}

// A Flow moves data from one operand to another.
type Flow struct{ From, To Operand }

// UnmarshalText reads the form "arg0 -> result[]".
func (f *Flow) UnmarshalText(text []byte) error {
	from, to, ok := strings.Cut(string(text), "->")
	if !ok {
		return fmt.Errorf("%q is no flow; write one such as \"arg0 -> result\"", text)
	}
	if err := f.From.UnmarshalText([]byte(from)); err != nil {
		return err
	}
	return f.To.UnmarshalText([]byte(to))
}
