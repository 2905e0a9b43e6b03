// Package ir defines the small, flat form into which each first-party package
// is lowered. It knows no roles, and holds no pointers, maps or token.Pos, so
// that it can travel between processes as a fact.
//
// Packages refer to one another by symbol: an import path, a space (which no
// path can hold), and a name such as "File.Sync".
package ir

// Missing is the import path of the functions that stand in for code that did
// not load. A slash and the path of the package follow, where that is known.
// They have no body, and a value that they give may be of the kind Invalid.
const Missing = "missing"

// A Package is the lowered form of one Go package. Its tables refer to one
// another by index; index 0 of Strings and Types means "none".
type Package struct {
	Path, Name    string
	Platform      string // GOOS/GOARCH, which gives its numbers their meaning
	BadDirectives []Note // role directives that could not be understood
	Strings       []string
	Files         []string // base names
	Types         []Type
	Funcs         []Func
	Directives    []Directive
}

// Indexes into a package's tables.
type (
	StringID int32
	TypeID   int32
)

// A Pos is a place in one of the package's files. Line 0 means unknown.
type Pos struct{ File, Line, Column int32 }

// A Directive gives a role to a declaration, or withdraws it.
type Directive struct {
	Symbol  string // as in Func.Symbol or Type.Symbol; a field is "path Type.Field"
	Role    string
	Negated bool
	Pos     Pos
}

// Roles lists what a Directive may declare.
var Roles = []string{"policy", "decision", "tool", "ledger", "install", "barrier", "resume", "entry"}

// A Kind classifies a type by its underlying form.
type Kind uint8

const (
	Invalid Kind = iota
	Bool
	Int
	Float
	String
	UnsafePointer
	Pointer
	Slice
	Array
	Map
	Chan
	Struct
	Interface
	Signature
	Tuple
	TypeParam
)

// A Type describes a Go type. An instance of a generic type stands for its origin.
type Type struct {
	Kind    Kind
	Symbol  StringID // "path Name" if the type is named
	Generic bool
	Elem    TypeID
	Key     TypeID
	Members []Member // struct fields, tuple elements or a signature's results; only in the declaring package
	Methods []Member // the method set of *T, or an interface's methods; likewise
	Pos     Pos
}

// A Member is a field, tuple element or method.
type Member struct {
	Name   StringID
	Type   TypeID
	Detail StringID // a field's tag; a concrete method's Func.Symbol
	Pos    Pos
}

// A Func is a function, method or function literal that has a body.
type Func struct {
	Symbol  StringID // "path Func", "path Type.Method", or that of the enclosing function with "$n"
	Parent  int32    // 1 + the index of the enclosing function, or 0
	Method  bool     // the first parameter is a receiver
	Results []TypeID
	Pos     Pos
	Instrs  []Instr // parameters, free variables and constants, then each block's instructions
	Args    []int32 // the operands of each instruction in turn, as indexes into Instrs
	Blocks  []Block
	Edges   []Edge // the dynamic calls that could be settled within the package
}

// An Edge says that a dynamic call may reach a function.
type Edge struct {
	Call   int32
	Callee StringID
}

// A Block is a basic block: the instructions from the previous block's End to its own.
type Block struct {
	End   int32
	Preds []int32 // in the order of each Phi's arguments
	Succs []int32 // after an If: true, then false
}

// An Instr is an instruction and the value that it yields.
// It holds no slice, so the garbage collector need not look into the bulk of a program.
type Instr struct {
	Op    Op
	Mode  Mode
	Arity int32 // how many of Func.Args are its own
	Type  TypeID
	Text  StringID // see Op
	Name  StringID // what the source calls the value, if anything
	Pos   Pos
	Index int64 // see Op
}

// An Op says what an instruction does with its operands, here called Args.
// An address and the value at that address share their ops: Field is both x.f and &x.f.
type Op uint8

const (
	Other     Op = iota // computes something of Args that no rule tells apart
	Param               // parameter number Index
	FreeVar             // captured variable number Index
	Const               // the string Text, the integer or boolean Index, or nil
	Global              // the address of the variable Text
	Closure             // the function Text, with Args as its free variables
	Bound               // the method Text, bound to the receiver Args[0]
	Alloc               // a new variable, map, slice or channel
	Field               // the field Text ("path Type.Field") of Args[0]
	Index               // the element of Args[0] at Args[1]
	Element             // some element of Args[0]: received, or ranged over
	MapKey              // some key of Args[0]
	Load                // *Args[0]
	Store               // *Args[0] = Args[1]
	Update              // Args[0][Args[1]] = Args[2]
	Send                // Args[0] <- Args[1]
	Copy                // Args[0] under another type, or resliced to the length Args[1] and capacity Args[2]
	Convert             // Args[0] copied between string and slice
	Box                 // Args[0] as an interface
	Assert              // Args[0].(T)
	Phi                 // one of Args, by the predecessor taken
	Extract             // element Index of the tuple Args[0]
	Binary              // Args[0] Text Args[1]
	Not                 // !Args[0]
	Select              // Args pair each channel with the value sent, or with itself; Index is 1 if it blocks
	Call                // the function Text; builtins are "builtin len" and the like
	Invoke              // the interface method Text on Args[0]
	Apply               // the function value Args[0]
	If                  // branches on Args[0]
	Return              // returns Args
	Panic               // leaves the function for good
	RunDefers           // runs the deferred calls
)

// A Mode qualifies an instruction.
type Mode uint8

const (
	Go       Mode = 1 << iota // a call made by a go statement
	Defer                     // a deferred call
	Receiver                  // a call whose first argument is a receiver or the function called
	Nil                       // a Const that is the zero value of a type other than a basic one
	Address                   // a Field or Index that yields an address
)
