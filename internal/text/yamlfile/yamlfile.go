// Package yamlfile decodes YAML strictly, with errors meant for the file's author.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/policylint/policylint/internal/text/textfile"
)

// The limits on a file. Depth and values are counted with aliases expanded.
const (
	MaxSize   = 1 << 20
	maxDepth  = 32
	maxValues = 200_000
)

// Decode stores the one document in data into a value with yaml struct tags.
//
// Unknown and repeated keys and values of the wrong type are errors, which
// start with the file name and line. So is the refusal of a value by its
// UnmarshalText or UnmarshalYAML method. An empty file changes nothing, and a
// single scalar may stand for a list of one.
func Decode[T any](fileName string, data []byte, into *T) error {
	return DecodeWithin(Limits{MaxSize, maxValues}, fileName, data, into)
}

// Limits bound the bytes of a file, and its values.
type Limits struct{ Size, Values int }

// DecodeWithin is Decode with other limits.
func DecodeWithin[T any](limits Limits, fileName string, data []byte, into *T) error {
	err := decode(limits, data, into)
	if at, ok := errors.AsType[*lineError](err); ok {
		return fmt.Errorf("%s:%d: %w", fileName, at.line, at.err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", fileName, err)
	}
	return nil
}

func decode[T any](limits Limits, data []byte, into *T) error {
	text, err := textfile.Normalize(data, limits.Size)
	if err != nil {
		return err
	}
	root, err := parse(text)
	if root == nil {
		return err
	}
	if err := limits.check(root, 1, new(int)); err != nil {
		return err
	}
	if err := conform(root, reflect.TypeFor[T](), "the file"); err != nil {
		return err
	}
	return root.Decode(into)
}

// parse returns the only document that has content, or nil.
func parse(text []byte) (*yaml.Node, error) {
	var root *yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case err == io.EOF:
			return root, nil
		case err != nil:
			return nil, syntaxError(err, text)
		case len(document.Content) == 0 || isNull(document.Content[0]):
			// A leading or trailing "---".
		case root != nil:
			return nil, errorAt(&document, "a second YAML document starts here; merge it into the first")
		default:
			root = document.Content[0]
		}
	}
}

var parserMessage = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)

// syntaxError rewords an error of the parser, and quotes the line, since its cause may be invisible.
func syntaxError(err error, text []byte) error {
	match := parserMessage.FindStringSubmatch(err.Error())
	if match == nil {
		return err
	}
	if strings.Contains(match[2], "max depth") {
		return errors.New(tooDeep)
	}
	if strings.Contains(match[2], "UTF-8") || strings.Contains(match[2], "control characters") {
		return fmt.Errorf("invalid YAML: %s; save the file as UTF-8 text", match[2])
	}
	line, _ := strconv.Atoi(match[1]) // the parser leaves out line 1
	lines := strings.Split(string(text), "\n")
	line = min(max(line, 1), len(lines))
	near := fmt.Sprintf("%.80q", lines[line-1])
	if line > 1 { // the parser may have read on past the slip
		near += fmt.Sprintf(", after %.80q", lines[line-2])
	}
	return &lineError{line, fmt.Errorf("invalid YAML: %s, at %s", match[2], near)}
}

var tooDeep = fmt.Sprintf("the nesting is deeper than the limit of %d levels", maxDepth)

// check also stops aliases that refer to themselves or multiply.
func (l Limits) check(n *yaml.Node, depth int, values *int) error {
	if depth > maxDepth {
		return errorAt(n, "%s", tooDeep)
	}
	if *values++; *values > l.Values {
		return errorAt(n, "the file holds more than the limit of %d values", l.Values)
	}
	for _, child := range resolve(n).Content {
		if err := l.check(child, depth+1, values); err != nil {
			return err
		}
	}
	return nil
}

type lineError struct {
	line int
	err  error
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.err) }

func errorAt(n *yaml.Node, format string, args ...any) error {
	return &lineError{n.Line, fmt.Errorf(format, args...)}
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.ShortTag() == "!!null" }
