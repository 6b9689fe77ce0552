package manifest

import (
	"bytes"
	"strings"
	"testing"
)

// FuzzDocuments checks that every position is a line of the file, and that what comes before a document changes only its lines.
func FuzzDocuments(f *testing.F) {
	for _, seed := range []string{
		"a: 1\n---\nb: [2,\n  3]\n...\n%YAML 1.1\n---\nc: |\n  ---\n", "\ufeffa: &x {b: 1}\r\nc: *x\r\n--- # note\r\n- \"d\r\n  e\"", `{"a": 1}{"b": [2]}`, "a:\n\tb\n---\n? c\n", "a: 1\rb: 2\u2028c: 3",
	} {
		f.Add([]byte(seed))
	}
	const last = "\n---\napiVersion: v1\nkind: Last\nmetadata: {name: last}\n"
	f.Fuzz(func(t *testing.T, data []byte) {
		lines := bytes.Count(Clean(data), []byte("\n")) + 1
		within := func(pos Position) {
			if pos.File != "f.yaml" || pos.Line < 1 || pos.Line > lines {
				t.Fatalf("%s is not among the %d lines of %q", pos, lines, data)
			}
		}
		for _, doc := range Documents("f.yaml", data) {
			if doc.Problem != nil {
				within(doc.Problem.Pos)
			} else {
				doc.Root.Transform(func(n Node) Node { within(n.Pos); return n })
			}
		}
		text := string(Clean(data)) + last
		if !bytes.Equal(Clean([]byte(text)), []byte(text)) { // it reads as another encoding now
			return
		}
		objects := Read("f.yaml", []byte(text)).Objects
		if len(objects) == 0 || objects[len(objects)-1].Kind != "Last" || objects[len(objects)-1].Pos.Line != strings.Count(text, "\n")-2 {
			t.Errorf("%q hides or moves the document after it: %v", data, objects)
		}
	})
}
