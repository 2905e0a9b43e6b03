package lower

import (
	"encoding/binary"
	"fmt"
	"go/types"
	"hash/fnv"
	"strconv"

	"honnef.co/go/tools/go/types/typeutil"

	"github.com/policylint/policylint/internal/ir"
)

// A shape identifies an unnamed type that has no members.
type shape struct {
	kind      ir.Kind
	elem, key ir.TypeID
}

func (l *lowerer) typ(t types.Type) ir.TypeID {
	if t == nil {
		return 0
	}
	t = types.Unalias(t)
	if named, ok := t.(*types.Named); ok {
		t = named.Origin()
	}
	if id, ok := l.types[t]; ok {
		return id
	}
	switch t := t.(type) {
	case *types.Named:
		return l.declare(t, l.typeSymbol(t.Obj()), t.Obj().Pkg() == l.pkg)
	case *types.Struct:
		return l.declare(t, structSymbol(t), true)
	case *types.Tuple:
		return l.tuple(t)
	case *types.Interface, *types.Signature:
		return l.declare(t, "", true)
	}
	s := l.shape(t)
	id, ok := l.shapes[s]
	if !ok {
		id = ir.TypeID(len(l.out.Types))
		l.shapes[s] = id
		l.out.Types = append(l.out.Types, ir.Type{Kind: s.kind, Elem: s.elem, Key: s.key})
	}
	l.types[t] = id
	return id
}

// tuple gives equal tuples one id. The type checker and go/ssa make a new one for each signature and each "v, ok".
func (l *lowerer) tuple(t *types.Tuple) ir.TypeID {
	members := l.members(t)
	key := make([]byte, 0, 32)
	for _, m := range members {
		key = binary.AppendVarint(key, int64(m.Type))
	}
	id, ok := l.tuples[string(key)]
	if !ok {
		id = ir.TypeID(len(l.out.Types))
		l.tuples[string(key)] = id
		l.out.Types = append(l.out.Types, ir.Type{Kind: ir.Tuple, Members: members})
	}
	return id
}

// declare reserves the id first, since a type may mention itself.
func (l *lowerer) declare(t types.Type, symbol string, local bool) ir.TypeID {
	id := ir.TypeID(len(l.out.Types))
	l.types[t] = id
	l.out.Types = append(l.out.Types, ir.Type{})

	s := l.shape(t.Underlying())
	out := ir.Type{Kind: s.kind, Elem: s.elem, Key: s.key, Symbol: l.intern(symbol)}
	named, isNamed := t.(*types.Named)
	if local {
		out.Members = l.members(t.Underlying())
	}
	if local && isNamed {
		out.Generic = named.TypeParams().Len() > 0
		out.Pos = l.position(named.Obj().Pos())
	}
	if local || types.IsInterface(t) {
		out.Methods = l.methods(t)
	}
	l.out.Types[id] = out
	return id
}

func (l *lowerer) shape(t types.Type) shape {
	switch t := t.(type) {
	case *types.Basic:
		return shape{kind: basicKind(t)}
	case *types.Pointer:
		return shape{kind: ir.Pointer, elem: l.typ(t.Elem())}
	case *types.Slice:
		return shape{kind: ir.Slice, elem: l.typ(t.Elem())}
	case *types.Array:
		return shape{kind: ir.Array, elem: l.typ(t.Elem())}
	case *types.Chan:
		return shape{kind: ir.Chan, elem: l.typ(t.Elem())}
	case *types.Map:
		return shape{kind: ir.Map, elem: l.typ(t.Elem()), key: l.typ(t.Key())}
	case *types.Struct:
		return shape{kind: ir.Struct}
	case *types.Interface:
		return shape{kind: ir.Interface}
	case *types.Signature:
		return shape{kind: ir.Signature, key: l.typ(t.Params())}
	case *types.Tuple:
		return shape{kind: ir.Tuple}
	case *types.TypeParam:
		return shape{kind: ir.TypeParam}
	}
	return shape{}
}

// isUnknown reports whether t comes from code that did not load.
func isUnknown(t types.Type) bool { return t.Underlying() == types.Typ[types.Invalid] }

func basicKind(t *types.Basic) ir.Kind {
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		return ir.Bool
	case info&types.IsInteger != 0:
		return ir.Int
	case info&types.IsString != 0:
		return ir.String
	case info&types.IsNumeric != 0:
		return ir.Float
	case t.Kind() == types.UnsafePointer:
		return ir.UnsafePointer
	}
	return ir.Invalid
}

func (l *lowerer) members(t types.Type) []ir.Member {
	var members []ir.Member
	switch t := t.(type) {
	case *types.Struct:
		for i := range t.NumFields() {
			field := t.Field(i)
			member := ir.Member{Name: l.intern(field.Name()), Type: l.typ(field.Type()), Detail: l.intern(t.Tag(i))}
			if field.Pkg() == l.pkg {
				member.Pos = l.position(field.Pos())
			}
			members = append(members, member)
		}
	case *types.Tuple:
		for v := range t.Variables() {
			members = append(members, ir.Member{Type: l.typ(v.Type())})
		}
	case *types.Signature:
		return l.members(t.Results())
	}
	return members
}

func (l *lowerer) methods(t types.Type) []ir.Member {
	var methods []ir.Member
	if iface, ok := t.Underlying().(*types.Interface); ok {
		for method := range iface.Methods() {
			methods = append(methods, ir.Member{Name: l.intern(method.Name())})
		}
		return methods
	}
	named, ok := t.(*types.Named)
	if !ok {
		return nil
	}
	for sel := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		symbol := l.typeSymbol(named.Obj()) + "." + sel.Obj().Name()
		if named.TypeParams().Len() > 0 || named.Obj().Parent() != l.pkg.Scope() {
			// No wrapper was made for a promoted method.
			symbol = l.objectSymbol(sel.Obj().(*types.Func))
		}
		methods = append(methods, ir.Member{Name: l.intern(sel.Obj().Name()), Detail: l.intern(symbol)})
	}
	return methods
}

// typeSymbol tells types declared inside functions apart by their line.
func (l *lowerer) typeSymbol(obj *types.TypeName) string {
	if obj.Pkg() == nil {
		return obj.Name()
	}
	symbol := obj.Pkg().Path() + " " + obj.Name()
	if obj.Pkg() == l.pkg && obj.Parent() != l.pkg.Scope() {
		symbol += "·" + strconv.Itoa(l.fset.PositionFor(obj.Pos(), false).Line)
	}
	return symbol
}

// structSymbol names an unnamed struct by its fields, so that equal ones share their field symbols.
func structSymbol(t *types.Struct) string {
	h := fnv.New32a()
	for field := range t.Fields() {
		fmt.Fprintln(h, field.Name(), field.Type())
	}
	return fmt.Sprintf("struct·%08x", h.Sum32())
}

// field returns the symbol of field number index in t, a struct or a pointer to one.
func (l *lowerer) field(t types.Type, index int) ir.StringID {
	key := selection{t, index}
	id, ok := l.fields[key]
	if !ok {
		id = l.intern(l.fieldSymbol(t, index))
		l.fields[key] = id
	}
	return id
}

type selection struct {
	from  types.Type
	index int
}

func (l *lowerer) fieldSymbol(t types.Type, index int) string {
	if pointer, ok := typeutil.CoreType(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields := typeutil.CoreType(t).(*types.Struct)
	owner := l.out.Strings[l.out.Types[l.typ(t)].Symbol]
	if named, ok := types.Unalias(t).(*types.Named); ok {
		owner = l.typeSymbol(named.Obj())
	}
	return owner + "." + fields.Field(index).Name()
}

// objectSymbol names a function, a method or an interface method.
func (l *lowerer) objectSymbol(fn *types.Func) string {
	recv := fn.Origin().Signature().Recv()
	if recv == nil {
		return fn.Pkg().Path() + " " + fn.Name()
	}
	if named, ok := types.Unalias(typeutil.Dereference(recv.Type())).(*types.Named); ok {
		return l.typeSymbol(named.Obj()) + "." + fn.Name()
	}
	return "interface." + fn.Name()
}
