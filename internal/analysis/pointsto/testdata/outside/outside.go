// Package outside is called only by code that is out of sight.
package outside

func alias(p, q any) {}

type File struct{ data *int }

type Pipe struct{ data *int }

// Views asserts one untyped argument to have several types.
func Views(v any) {
	file, _ := v.(*File)
	again, _ := v.(*File)
	pipe, _ := v.(*Pipe)
	alias(file, again) // want true
	alias(file, pipe)  // want false
}

// Known asserts an argument to have its own type, and another.
func Known(file *File) {
	var v any = file
	same, _ := v.(*File)
	other, _ := v.(*Pipe)
	alias(file, same)  // want true
	alias(file, other) // want nothing
}

type Slot[T any] struct{ current, previous T }

// Keep has no caller.
func (s *Slot[T]) Keep() { s.previous = s.current }

var (
	Files = &Slot[*File]{current: new(File)}
	Pipes = &Slot[*Pipe]{current: new(Pipe)}
)

func Slots() {
	alias(Files.previous, Files.current) // want true
	alias(Pipes.previous, Pipes.current) // want true
	alias(Files.previous, Pipes.current) // want false
}

// Open and Close are both given a file by an importer.
func Open(file *File) { opened = file }

func Close(file *File) {
	alias(file, opened) // want true
}

var opened *File

// first is recursive, so that all its callers share it.
func first[T any](list []*T, skip int) *T {
	if skip > 0 {
		return first(list[1:], skip-1)
	}
	return list[0]
}

func Merged() {
	file, pipe := new(File), new(Pipe)
	picked := first([]*File{file}, 0)
	first([]*Pipe{pipe}, 0)
	alias(picked, file) // want true
	alias(picked, pipe) // want false
}
