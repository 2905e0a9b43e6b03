package ir_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"reflect"
	"testing"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

// filled returns a package in which every field has a value of its own,
// so that a field which the codec forgets cannot pass unnoticed.
func filled(t testing.TB) *ir.Package {
	var n int64
	var fill func(v reflect.Value)
	fill = func(v reflect.Value) {
		switch n++; {
		case v.CanInt():
			v.SetInt(n * (1 - n%2*2))
		case v.CanUint():
			v.SetUint(uint64(n%255 + 1))
		case v.Kind() == reflect.Bool:
			v.SetBool(true)
		case v.Kind() == reflect.String:
			v.SetString("\x00\xff" + string(rune(n)))
		case v.Kind() == reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 2, 2))
			fill(v.Index(0))
			fill(v.Index(1))
		case v.Kind() == reflect.Struct:
			for i := range v.NumField() {
				fill(v.Field(i))
			}
		default:
			t.Fatalf("a package must not hold a %s", v.Type())
		}
	}
	p := new(ir.Package)
	fill(reflect.ValueOf(p).Elem())
	return p
}

func roundTrip(t *testing.T, p *ir.Package) {
	t.Helper()
	got, err := ir.Decode(ir.Encode(p))
	if err != nil || !reflect.DeepEqual(got, p) {
		t.Errorf("got %+v and the error %v, want %+v", got, err, p)
	}
}

func TestRoundTrip(t *testing.T) {
	roundTrip(t, new(ir.Package))
	roundTrip(t, filled(t))
	roundTrip(t, &ir.Package{Funcs: []ir.Func{{Instrs: []ir.Instr{{Index: math.MinInt64}, {Index: math.MaxInt64, Mode: math.MaxUint8}}}}})
}

func TestEqualSourceGivesEqualBytes(t *testing.T) {
	encode := func() []byte { return ir.Encode(programtest.Load(t, "text/template").Lowered[0]) }
	data := encode()
	if !bytes.Equal(data, encode()) {
		t.Error("lowering twice gives different bytes")
	}
	if p, err := ir.Decode(data); err != nil || p.Path != "text/template" || !bytes.Equal(ir.Encode(p), data) {
		t.Errorf("decoding changes the package; the error is %v", err)
	}
}

func TestDamagedData(t *testing.T) {
	refused := func(what string, data []byte) {
		t.Helper()
		if p, err := ir.Decode(data); p != nil || err == nil {
			t.Errorf("%s of %d bytes is accepted", what, len(data))
		}
	}
	data := ir.Encode(filled(t))
	for n := range data {
		refused("a prefix", data[:n])
	}
	refused("a package with a byte too many", append(data, 0))
	refused("a negative length", binary.AppendVarint(nil, -1))
	refused("a huge list", binary.AppendVarint([]byte{0, 0}, math.MaxInt64))
	refused("an endless number", bytes.Repeat([]byte{0xff}, 20))
}

// FuzzDecode checks that Decode never panics, and that what it accepts survives a round trip.
func FuzzDecode(f *testing.F) {
	f.Add(ir.Encode(new(ir.Package)))
	f.Add(ir.Encode(filled(f)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := ir.Decode(data); err == nil {
			roundTrip(t, p)
		}
	})
}
