package manifest

import (
	"slices"
	"strings"
)

// String makes a scalar that is a string.
func String(text string) Node { return Node{Shape: Quoted, Text: text} }

// ListOf makes a List.
func ListOf(items ...Node) Node { return Node{Shape: List, Children: items} }

// MapOf makes a Map of nodes that have their keys.
func MapOf(entries ...Node) Node { return Node{Shape: Map, Children: entries} }

// With returns a copy of the map n in which the path of keys leads to value.
// What is not a map on the way becomes one.
func (n *Node) With(value Node, keys ...string) Node {
	if len(keys) > 1 {
		value = n.Get(keys[0]).With(value, keys[1:]...)
	}
	out := Node{Shape: Map}
	if n.Is(Map) {
		out = *n
	}
	out.Children = slices.Clone(out.Children)
	value.Key = keys[0]
	old := out.child(value.Key)
	if old == nil {
		if value.Pos == (Position{}) {
			value.Pos = out.Pos
		}
		out.Children = append(out.Children, value)
		return out
	}
	value.Pos, value.QuotedKey = old.Pos, old.QuotedKey
	*old = value
	return out
}

// Without returns a copy of the map n that lacks the keys.
func (n *Node) Without(keys ...string) Node {
	out := *n
	out.Children = slices.DeleteFunc(slices.Clone(n.Children), func(c Node) bool { return slices.Contains(keys, c.Key) })
	return out
}

// YAML is n as the text of one document.
func (n *Node) YAML() string {
	var text strings.Builder
	_ = WriteYAML(&text, n) // a builder takes all, and every Node can be written
	return strings.TrimPrefix(text.String(), "---\n")
}
