// Package baseline keeps the findings that a project has accepted for now.
package baseline

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/policylint/policylint/internal/text/textfile"
)

const (
	version = 1
	maxSize = 16 << 20
)

// An Entry is one accepted finding. Its fingerprint and its key are matched; the rest
// is for reviewers, and to tell whether a run would have come across it.
type Entry struct {
	Fingerprint string `json:"fingerprint"`
	Key         string `json:"key,omitempty"`
	Rule        string `json:"rule"`
	File        string `json:"file"` // relative to the baseline file, with forward slashes
	Message     string `json:"message"`
}

type document struct {
	Version  int     `json:"version"`
	Findings []Entry `json:"findings"`
}

// Read returns the entries of a baseline file.
func Read(path string) ([]Entry, error) {
	data, err := textfile.Read(path, maxSize)
	if err != nil {
		return nil, fmt.Errorf("baseline: %w", err)
	}
	entries, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", path, err)
	}
	return entries, nil
}

// CheckTarget refuses a path that holds anything but a baseline, or is a package pattern.
func CheckTarget(path string) error {
	return textfile.Kind{Name: "a baseline", Limit: maxSize, Is: isBaseline}.CheckTarget(path)
}

// Write replaces the baseline file atomically, if [CheckTarget] allows it.
func Write(path string, entries []Entry) error {
	if err := CheckTarget(path); err != nil {
		return err
	}
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document{version, append([]Entry{}, entries...)}); err != nil {
		return err
	}
	if b.Len() > maxSize {
		return fmt.Errorf("a baseline of %d findings would be larger than the limit of %d MiB", len(entries), maxSize>>20)
	}
	return textfile.Replace(path, b.Bytes())
}
