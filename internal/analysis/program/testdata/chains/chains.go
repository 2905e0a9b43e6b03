package main

func retry(f func()) { f() }

func locked(f func()) { retry(f) }

func either(f func(), a bool) {
	if a {
		retry(f)
	} else {
		retry(f)
	}
}

func again(f func(), n int) {
	if f(); n > 0 {
		again(f, n-1)
	}
}

type store struct{ hook func() }

func (s *store) flush() {}
func (s *store) fire()  { s.hook() }

func direct()   {}
func load()     {}
func save()     {}
func nested()   {}
func branched() {}
func repeated() {}
func kept()     {}

func calls()         { direct() }
func loads()         { retry(load) }
func saves()         { retry(save) }
func nests()         { locked(nested) }
func branches()      { either(branched, true) }
func repeats()       { again(repeated, 3) }
func binds(s *store) { retry(s.flush) }
func passesNil()     { retry(nil) }

func main() {
	s := &store{hook: kept}
	calls()
	loads()
	saves()
	nests()
	branches()
	repeats()
	binds(s)
	passesNil()
	s.fire()
}
