package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf16"

	"github.com/policylint/policylint/internal/rule"
)

type jsonReport struct {
	Version  int           `json:"version"`
	Findings []jsonFinding `json:"findings"`
	Ignored  []jsonFinding `json:"ignored,omitzero"`
	Omitted
	Warnings []string `json:"warnings"`
	Errors   []Error  `json:"errors"`
}

type jsonFinding struct {
	Rule        string     `json:"rule"`
	Pass        string     `json:"pass"`
	Severity    string     `json:"severity"`
	Confidence  string     `json:"confidence"`
	Message     string     `json:"message"`
	File        string     `json:"file"`
	Line        int        `json:"line"`
	Column      int        `json:"column"`
	Trace       []jsonStep `json:"trace"`
	Remedy      string     `json:"remedy"`
	Fingerprint string     `json:"fingerprint"`
	Key         string     `json:"key"`
	Reason      string     `json:"reason,omitempty"`
}

type jsonStep struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

// JSON writes the report for scripts.
func JSON(w io.Writer, r Report) error {
	doc := jsonReport{
		Version:  1,
		Findings: Convert(r.Findings, toJSON),
		Omitted:  r.withoutNull(),
		Warnings: append([]string{}, r.Warnings...),
		Errors:   append([]Error{}, r.Errors...),
	}
	if r.Ignored != nil {
		doc.Ignored = Convert(r.Ignored, toJSON)
	}
	return Encode(w, doc)
}

func toJSON(f Finding) jsonFinding {
	return jsonFinding{
		Rule:        f.Rule,
		Pass:        rule.PassOf(f.Rule),
		Severity:    f.Severity.String(),
		Confidence:  f.Confidence.String(),
		Message:     f.title(),
		File:        f.File,
		Line:        f.Line,
		Column:      f.Column,
		Trace:       Convert(f.Trace, func(s Step) jsonStep { return jsonStep{s.File, s.Line, s.Column, s.Message} }),
		Remedy:      f.Remedy,
		Fingerprint: f.Fingerprint,
		Key:         f.Key,
		Reason:      f.Reason,
	}
}

// Convert applies f to each item. It never returns nil, which JSON would show as null.
func Convert[From, To any](list []From, f func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = f(item)
	}
	return converted
}

// Encode writes indented JSON that is also safe to show on a terminal:
// the encoder alone leaves C1 controls and direction overrides as they are.
func Encode[T any](w io.Writer, doc T) error {
	var plain, safe bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(doc); err != nil {
		return err
	}
	for _, r := range plain.String() {
		if r == '\n' || unicode.IsGraphic(r) {
			safe.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&safe, `\u%04x`, unit)
		}
	}
	_, err := safe.WriteTo(w)
	return err
}
