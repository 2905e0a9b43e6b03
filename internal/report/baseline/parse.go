package baseline

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/policylint/policylint/internal/text/textfile"
)

const maxDepth = 32

var conflictMarker = regexp.MustCompile(`(?m)^<<<<<<< `)

// parse allows keys that it does not know, so that people can add notes to
// entries, and so that the output of -format json serves as a baseline too.
func parse(data []byte) ([]Entry, error) {
	text, err := textfile.Normalize(data, maxSize)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("the file is empty; create it with -write-baseline")
	}
	if at := conflictMarker.FindIndex(text); at != nil {
		return nil, fmt.Errorf("line %d: unresolved merge conflict", lineAt(text, int64(at[0])))
	}
	if err := checkStructure(text); err != nil {
		return nil, err
	}

	var doc document
	err = json.Unmarshal(text, &doc)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: invalid JSON: %w", lineAt(text, syntax.Offset-1), err)
	}
	// The version comes before the shape, which a later version may change.
	if doc.Version > version {
		return nil, fmt.Errorf("version %d needs a newer policylint; this one reads version %d", doc.Version, version)
	}
	if shape, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && shape.Field != "" {
		return nil, fmt.Errorf("line %d: %q cannot be a JSON %.40s", lineAt(text, shape.Offset), shape.Field, shape.Value)
	}
	if err != nil || doc.Version != version || doc.Findings == nil {
		return nil, fmt.Errorf(`not a baseline: expected {"version": %d, "findings": [...]}, as -write-baseline writes it`, version)
	}
	for i, entry := range doc.Findings {
		sum, err := hex.DecodeString(strings.TrimSpace(entry.Fingerprint))
		if err != nil || len(sum) != fingerprintSize {
			return nil, fmt.Errorf("entry %d: the fingerprint %.80q is not %d hexadecimal digits", i+1, entry.Fingerprint, 2*fingerprintSize)
		}
		doc.Findings[i].Fingerprint = hex.EncodeToString(sum)
		doc.Findings[i].Key = strings.ToLower(strings.TrimSpace(entry.Key))
	}
	return doc.Findings, nil
}

var opening = regexp.MustCompile(`^\{\s*"version": 1,\s*(<<<<<<< .*\s*)?"findings": \[`)

// isBaseline also accepts one with a merge conflict, which writing it anew resolves.
func isBaseline(text []byte) bool {
	_, err := parse(text)
	return err == nil || opening.Match(text) && conflictMarker.Match(text)
}

// checkStructure refuses deep nesting, and a repeated key, of which the decoder
// would keep only the last. It leaves syntax errors to the decoder.
func checkStructure(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var problem error
	var value func(depth int) bool
	value = func(depth int) bool {
		open, err := decoder.Token()
		if open != json.Delim('{') && open != json.Delim('[') {
			return err == nil
		}
		if depth > maxDepth {
			problem = fmt.Errorf("the nesting is deeper than the limit of %d levels", maxDepth)
			return false
		}
		seen := make(map[string]bool)
		for decoder.More() {
			if open == json.Delim('{') {
				token, _ := decoder.Token()
				key, ok := token.(string)
				if !ok {
					return false
				}
				if key = strings.ToLower(key); seen[key] {
					problem = fmt.Errorf("the key %.80q is set twice", key)
					return false
				}
				seen[key] = true
			}
			if !value(depth + 1) {
				return false
			}
		}
		_, err = decoder.Token()
		return err == nil
	}
	value(1)
	if problem != nil {
		return fmt.Errorf("line %d: %w", lineAt(text, decoder.InputOffset()), problem)
	}
	return nil
}

func lineAt(text []byte, offset int64) int {
	return 1 + bytes.Count(text[:min(max(int(offset), 0), len(text))], []byte("\n"))
}
