package convert

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/nextminor/nextminor/internal/convert/edit"
	"github.com/nextminor/nextminor/internal/manifest"
)

// object is what a converter reads and changes. Body follows each change. Asking
// what a template does not show plainly refuses the conversion, so a converter
// is written as for a rendered object.
type object struct {
	Request
	// original is Body before any edit.
	original *manifest.Node
	result   Result
	refusal  *Refusal
}

// at is a path whose keys hold no dots.
func at(dotted string) edit.Path { return strings.Split(dotted, ".") }

func annotation(name string) edit.Path { return at("metadata.annotations").To(name) }

func number(n int) manifest.Node { return manifest.Node{Shape: manifest.Plain, Text: strconv.Itoa(n)} }

func boolean(b bool) manifest.Node {
	return manifest.Node{Shape: manifest.Plain, Text: strconv.FormatBool(b)}
}

func words(texts ...string) manifest.Node {
	list := manifest.ListOf()
	for _, text := range texts {
		list.Children = append(list.Children, manifest.String(text))
	}
	return list
}

func keyed(key string, value manifest.Node) manifest.Node {
	value.Key = key
	return value
}

// refuse keeps the first reason.
func (o *object) refuse(why, way string) {
	if o.refusal == nil {
		o.refusal = &Refusal{why, way}
	}
}

func (o *object) note(format string, args ...any) {
	o.result.Notes = append(o.result.Notes, fmt.Sprintf(format, args...))
}

func (o *object) do(op edit.Op) {
	o.result.Ops, o.Body = append(o.result.Ops, op), op.Apply(o.Body)
}

func (o *object) set(path edit.Path, value manifest.Node) {
	o.do(edit.Op{Verb: edit.Set, Path: path, Value: value})
}

// pin writes an old default where the object leaves it out, and says so.
func (o *object) pin(path edit.Path, value manifest.Node, newDefault string) {
	if !o.Partial && o.absent(path) {
		o.set(path, value)
		o.note("Pinned %s to %s, since the default becomes %s.", path, value.Text, newDefault)
	}
}

// require writes an old default that the new version wants spelt out, and says so.
func (o *object) require(path edit.Path, value manifest.Node) {
	if o.Partial || !o.absent(path) {
		return
	}
	o.set(path, value)
	text := value.Text
	if value.Shape == manifest.List {
		text = "[" + strings.Join(value.Strings(), ", ") + "]"
	}
	o.note("Set %s to its old default, %s, since it becomes required.", path, text)
}

// remove, drop, move and copy do nothing if there is no value.
func (o *object) remove(path edit.Path) {
	if o.get(path) != nil {
		o.do(edit.Op{Verb: edit.Delete, Path: path})
	}
}

// drop removes a value and says why.
func (o *object) drop(path edit.Path, because string) {
	if o.get(path) != nil {
		o.remove(path)
		o.note("Removed %s, since %s.", path, because)
	}
}

func (o *object) move(from, to edit.Path) {
	if o.get(from) != nil {
		o.do(edit.Op{Verb: edit.Move, From: from, Path: to})
	}
}

// moveIn moves a field of a map to a dotted path in the same map.
func (o *object) moveIn(parent edit.Path, from, to string) {
	o.move(parent.To(at(from)...), parent.To(at(to)...))
}

func (o *object) copy(from, to edit.Path) {
	if o.get(from) != nil {
		o.do(edit.Op{Verb: edit.Copy, From: from, Path: to})
	}
}

// lift moves all that a map holds into its parent, and removes the map.
func (o *object) lift(path edit.Path) {
	for _, key := range o.keys(path) {
		o.move(path.To(key), path[:len(path)-1].To(key))
	}
	o.remove(path)
}

// removeAnnotation leaves no empty map behind.
func (o *object) removeAnnotation(name string) {
	if all := at("metadata.annotations"); len(o.get(all).Children) == 1 {
		o.remove(all)
	} else {
		o.remove(annotation(name))
	}
}
