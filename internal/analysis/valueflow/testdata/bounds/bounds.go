package bounds

func quote(s string) string { return s + "'" }

func apply(f func(string) string, s string) string { return f(s) + "'" }

func same(s string) string { return s }

func Quoted() string {
	return quote("a") + quote("b") + quote("c") + quote("d") + quote("e") + quote("f") + quote("g") + quote("h")
}

func Applied() string {
	return apply(same, "a") + apply(same, "b") + apply(same, "c") + apply(same, "d") +
		apply(same, "e") + apply(same, "f") + apply(same, "g") + apply(same, "h")
}
