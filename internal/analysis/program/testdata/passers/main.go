package main

type (
	rule  struct{ host string }
	event struct{ host string }
	old   struct{ port int }
	next  struct{ port int }
)

func keep(v any) {}

func byPointer()      { keep(&rule{}) }
func inList()         { keep([]rule{{}}) }
func other()          { keep(event{}) }
func unknown(v any)   { keep(v) }
func converted(o old) { keep(next(o)) }

func main() {
	byPointer()
	inList()
	other()
	unknown(nil)
	converted(old{})
}
