// Package outline reduces a Go file to what its importers can see.
//
// Most of a file is function bodies and comments. Skipping them by matching
// brackets is several times cheaper than scanning and parsing them.
package outline

import "bytes"

// Of returns src without comments, blank lines or the statements of declared
// functions. If src is valid Go, the result declares the same things.
func Of(src []byte) []byte {
	var (
		out      = make([]byte, 0, len(src)/4)
		depth    int    // of brackets of any kind
		previous []byte // the last token
		atStart  bool   // of a top-level declaration
		inHeader bool   // of a declared function
	)
	for len(src) > 0 {
		token := src[:tokenLen(src)]
		if isSpace(token) {
			src = src[len(token):]
			endsLine := bytes.IndexByte(token, '\n') >= 0
			if endsLine && depth == 0 && endsStatement(previous) {
				atStart, inHeader = true, false
			}
			out = appendSpace(out, endsLine)
			continue
		}
		if inHeader && depth == 0 && token[0] == '{' && !opensType(previous) {
			src, previous, inHeader = src[blockLen(src):], []byte("}"), false
			out = append(out, "{}"...)
			continue
		}
		if atStart {
			inHeader = string(token) == "func"
		}
		switch token[0] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		atStart = depth == 0 && token[0] == ';'
		out, src, previous = append(out, token...), src[len(token):], token
	}
	return out
}

// appendSpace keeps one separator between two tokens.
func appendSpace(out []byte, endsLine bool) []byte {
	out = bytes.TrimSuffix(out, []byte(" "))
	switch {
	case bytes.HasSuffix(out, []byte("\n")):
		return out
	case endsLine:
		return append(out, '\n')
	}
	return append(out, ' ')
}

// blockLen returns the length of the block in braces that src starts with.
func blockLen(src []byte) int {
	depth := 0
	for i := 0; i < len(src); i++ {
		switch src[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		case '"', '\'', '`', '/':
			i += tokenLen(src[i:]) - 1
		}
	}
	return len(src)
}

// tokenLen returns the length of the comment, literal, word or other byte that src starts with.
func tokenLen(src []byte) int {
	switch c := src[0]; {
	case c == '"' || c == '\'':
		for i := 1; i < len(src); i++ {
			if src[i] == '\\' {
				i++
			} else if src[i] == c {
				return i + 1
			}
		}
		return len(src)
	case c == '`':
		return through(src, 1, "`")
	case bytes.HasPrefix(src, []byte("//")):
		return through(src, 2, "\n")
	case bytes.HasPrefix(src, []byte("/*")):
		return through(src, 2, "*/")
	}
	n := 0
	for n < len(src) && isWordByte(src[n]) {
		n++
	}
	return max(n, 1)
}

// through returns the length of src up to the end of the first end at or after start.
func through(src []byte, start int, end string) int {
	if i := bytes.Index(src[start:], []byte(end)); i >= 0 {
		return start + i + len(end)
	}
	return len(src)
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c >= 0x80
}

// isSpace counts comments as space.
func isSpace(token []byte) bool {
	c := token[0]
	return c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == '/' && len(token) > 1
}

// endsStatement reports whether a line break after token stands for a semicolon.
func endsStatement(token []byte) bool {
	if len(token) == 0 || opensType(token) || string(token) == "func" || string(token) == "chan" {
		return false
	}
	return isWordByte(token[0]) || bytes.ContainsAny(token[:1], ")]}\"'`")
}

func opensType(token []byte) bool { return string(token) == "struct" || string(token) == "interface" }
