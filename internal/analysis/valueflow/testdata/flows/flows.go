// Command flows cites, at the calls of from, the texts that a value is made of.
package main

import "os"

func from(text string) {}

func id(s string) string      { return s }
func wrap1(s string) string   { return id(s) }
func wrap2(s string) string   { return wrap1(s) }
func wrap4(s string) string   { return wrap2(wrap2(s)) }
func wrap8(s string) string   { return wrap4(wrap4(s)) }
func deep1(s string) string   { return wrap8(s) }
func deep2(s string) string   { return deep1(s) }
func deep3(s string) string   { return deep2(s) }
func left(a, b string) string { return deep3(a) }

func ping(a, b string, n int) string {
	if n == 0 {
		return a
	}
	return pong(a, b, n-1)
}

func pong(a, b string, n int) string { return ping(a, b, n) }

func swapping(a, b string, n int) string {
	if n == 0 {
		return a
	}
	return swapping(b, a, n-1)
}

type pair struct{ key, value string }

func newPair(key, value string) pair { return pair{deep3(key), deep3(value)} }
func fill(p *pair, key string)       { store(p, key) }
func store(p *pair, key string)      { p.key = key }

func summaries() {
	from(deep3("a"))              // want a
	from(deep3("b"))              // want b
	from(deep3("c") + deep3("d")) // want c, d
	from(left("e", "f"))          // want e
	from(ping("g", "h", 3))       // want g
	from(swapping("i", "j", 3))   // want i, j
	from(newPair("k", "l").key)   // want k
	from(newPair("m", "n").value) // want n

	var p, q pair
	fill(&p, "o")
	fill(&q, "p")
	from(p.key) // want o
	from(q.key) // want p
}

func order() {
	list := []string{"a"}
	first := list[0]
	list[0] = "b"
	from(first)           // want a
	from(first + list[0]) // want a, b

	p := &pair{key: "c"}
	p.key = "d"
	from(p.key) // want d
}

var current = &pair{}

func replaced() {
	current = &pair{key: "e"}
	old := current
	current = &pair{key: os.Args[0]}
	from(old.key) // want e
}

func main() {
	summaries()
	order()
	replaced()
}
