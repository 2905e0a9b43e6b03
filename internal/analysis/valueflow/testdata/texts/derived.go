package texts

import "net/url"

func escaped(name string) string { return url.PathEscape(name) }

// What a library makes of a text in a helper is unknown, and differs as that text does.
func derived(x, y string) {
	equal(escaped(x), escaped(x))     // want true
	equal(escaped(x), escaped(y))     // want false
	equal(escaped("a"), escaped("b")) // want false
}
