package program

import "slices"

// A userIndex holds the users of each value of a function, one list after another.
type userIndex struct {
	users  []*Value
	starts []int32 // in users, by Seq; the last is the end
}

// Users returns the instructions that have v as an operand.
func (v *Value) Users() []*Value {
	fn := v.Func()
	if fn.users == nil {
		fn.users = indexUsers(fn)
	}
	start, end := fn.users.starts[v.Seq()], fn.users.starts[v.Seq()+1]
	return fn.users.users[start:end:end]
}

// indexUsers sorts the uses by their operand, by counting.
func indexUsers(fn *Func) *userIndex {
	starts := make([]int32, len(fn.Values)+1)
	fn.eachUse(func(operand, _ *Value) { starts[operand.id-fn.firstID]++ })
	for i := range fn.Values {
		starts[i+1] += starts[i]
	}
	users := make([]*Value, starts[len(fn.Values)])
	fn.eachUse(func(operand, user *Value) {
		start := &starts[operand.id-fn.firstID]
		*start--
		users[*start] = user
	})
	return &userIndex{users, starts}
}

// eachUse visits each instruction once for each distinct operand, the last instruction first.
func (fn *Func) eachUse(visit func(operand, user *Value)) {
	for _, user := range slices.Backward(fn.Values) {
		for i, operand := range user.Args {
			if slices.Index(user.Args, operand) == i {
				visit(operand, user)
			}
		}
	}
}
