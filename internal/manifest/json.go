package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"unicode/utf8"
)

// readJSON reads a stream of JSON values. The YAML parser would refuse surrogate
// pairs, long keys and a second value.
func readJSON(part []byte, at Locator) ([]*Node, *Problem) {
	r := jsonReader{decoder: json.NewDecoder(bytes.NewReader(part)), text: part, at: at, line: 1, column: 1}
	r.decoder.UseNumber()
	var roots []*Node
	for len(bytes.TrimSpace(part[r.decoder.InputOffset():])) > 0 {
		root, err := r.value(1)
		if err != nil {
			return roots, r.problem(err)
		}
		roots = append(roots, &root)
	}
	return roots, nil
}

type jsonReader struct {
	decoder *json.Decoder
	text    []byte
	at      Locator
	// line and column are those of text[offset].
	offset, line, column int
}

var errTooDeep = fmt.Errorf(tooDeep, MaxDepth)

// next is the position of the next token.
func (r *jsonReader) next() Position {
	rest := bytes.TrimLeft(r.text[r.decoder.InputOffset():], " \t\n,:")
	passed := r.text[r.offset : len(r.text)-len(rest)]
	r.offset += len(passed)
	if i := bytes.LastIndexByte(passed, '\n'); i >= 0 {
		r.line += bytes.Count(passed, []byte("\n"))
		r.column, passed = 1, passed[i+1:]
	}
	r.column += utf8.RuneCount(passed)
	return r.at(r.line, r.column)
}

func (r *jsonReader) problem(err error) *Problem {
	switch {
	case errors.Is(err, errTooDeep):
		return &Problem{r.next(), err.Error()}
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		lines := bytes.Count(bytes.TrimRight(r.text, " \t\n"), []byte("\n"))
		return &Problem{r.at(lines+1, 1), "not valid JSON: it ends before its last bracket closes"}
	}
	at, cause := r.next(), quotedCharacter.ReplaceAllString(err.Error(), "invalid character")
	if startsWithSlashes(lineOf(r.text, r.line)) {
		cause += noSlashComments
	}
	return &Problem{at, "not valid JSON: " + cause}
}

// quotedCharacter is where encoding/json quotes the input, which may be a secret.
var quotedCharacter = regexp.MustCompile(`^invalid character '(\\.)?[^']*'`)

func (r *jsonReader) value(depth int) (Node, error) {
	if depth > MaxDepth {
		return Node{}, errTooDeep
	}
	n := Node{Pos: r.next()}
	token, err := r.decoder.Token()
	switch token := token.(type) {
	case string:
		n.Shape, n.Text = Quoted, token
	case json.Number:
		n.Shape, n.Text = Plain, token.String()
	case bool:
		n.Shape, n.Text = Plain, strconv.FormatBool(token)
	case nil:
		n.Text = "null"
	case json.Delim:
		if token == '{' {
			n.Shape = Map
			n.Children, err = r.entries(depth)
		} else {
			n.Shape = List
			n.Children, err = r.items(depth)
		}
		if err == nil {
			_, err = r.decoder.Token() // the closing bracket
		}
	}
	return n, err
}

func (r *jsonReader) items(depth int) ([]Node, error) {
	var items []Node
	for r.decoder.More() {
		item, err := r.value(depth + 1)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func (r *jsonReader) entries(depth int) ([]Node, error) {
	var set entrySet
	for r.decoder.More() {
		key, err := r.value(depth + 1)
		if err != nil {
			return nil, err
		}
		value, err := r.value(depth + 1)
		if err != nil {
			return nil, err
		}
		value.Key, value.QuotedKey, value.Pos = key.Text, true, key.Pos
		set.set(value)
	}
	return set.nodes, nil
}
