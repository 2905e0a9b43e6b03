package policymap

import (
	"fmt"
	"os"
	"strings"
)

const (
	linesBefore  = 3
	linesAfter   = 5
	maxLineRunes = 240 // generated files have lines of megabytes
)

// An excerpt is the source around a place, or the reason that there is none.
type excerpt struct {
	Place   place
	Lines   []sourceLine
	Problem string
}

type sourceLine struct {
	Number int
	Text   string
}

// sources holds the lines of the files read so far.
type sources map[string][]string

func (s sources) excerpt(p place) excerpt {
	e := excerpt{Place: p}
	if p.File == "" {
		return e
	}
	lines, ok := s[p.File]
	if !ok {
		data, err := os.ReadFile(p.File)
		if err != nil {
			e.Problem = err.Error()
			return e
		}
		text := strings.TrimPrefix(strings.ReplaceAll(string(data), "\r\n", "\n"), "\ufeff")
		lines = strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		s[p.File] = lines
	}
	if p.Line < 1 || p.Line > len(lines) {
		e.Problem = fmt.Sprintf("the file has no line %d", p.Line)
		return e
	}
	for n := max(1, p.Line-linesBefore); n <= min(len(lines), p.Line+linesAfter); n++ {
		text := strings.ReplaceAll(lines[n-1], "\t", "  ")
		if runes := []rune(text); len(runes) > maxLineRunes {
			text = string(runes[:maxLineRunes]) + "…"
		}
		e.Lines = append(e.Lines, sourceLine{n, text})
	}
	return e
}
