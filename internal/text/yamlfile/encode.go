package yamlfile

import (
	"bytes"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Encode returns value as YAML, with the comments of the old text that it replaces, or else under a header.
// A comment stays with its key, or with its item of a list, which goes by its first value.
func Encode[T any](value T, header string, old []byte) ([]byte, error) {
	var root, before yaml.Node
	if err := root.Encode(value); err != nil {
		return nil, err
	}
	document := &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{&root}, HeadComment: header}
	if err := yaml.Unmarshal(old, &before); err == nil && len(before.Content) > 0 {
		copyComments(&before, document)
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(document); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return text.Bytes(), err
}

func copyComments(from, to *yaml.Node) {
	to.HeadComment, to.LineComment, to.FootComment = from.HeadComment, from.LineComment, from.FootComment
	if from.Kind != to.Kind {
		return
	}
	switch to.Kind {
	case yaml.DocumentNode:
		copyComments(from.Content[0], to.Content[0])
	case yaml.MappingNode:
		pairs := make(map[string][]*yaml.Node)
		for pair := range slices.Chunk(from.Content, 2) {
			pairs[pair[0].Value] = pair
		}
		for pair := range slices.Chunk(to.Content, 2) {
			if old := pairs[pair[0].Value]; old != nil {
				copyComments(old[0], pair[0])
				copyComments(old[1], pair[1])
			}
		}
	case yaml.SequenceNode:
		items := make(map[string]*yaml.Node)
		for _, item := range from.Content {
			items[identity(item, to)] = item
		}
		for _, item := range to.Content {
			if old := items[identity(item, to)]; old != nil {
				copyComments(old, item)
			}
		}
	}
}

// identity returns the value of a scalar, or that which a mapping has under the first key of the items of list.
func identity(item, list *yaml.Node) string {
	if item.Kind != yaml.MappingNode || len(list.Content) == 0 || len(list.Content[0].Content) == 0 {
		return item.Value
	}
	for pair := range slices.Chunk(item.Content, 2) {
		if pair[0].Value == list.Content[0].Content[0].Value {
			return pair[1].Value
		}
	}
	return ""
}
