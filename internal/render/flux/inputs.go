package flux

import (
	"encoding/base64"
	"strings"

	"github.com/nextminor/nextminor/internal/manifest"
)

// placeholder stands for a value that SOPS has encrypted. It is valid as a name, a host and a label.
const placeholder = "encrypted"

func isEncrypted(text string) bool { return strings.HasPrefix(text, "ENC[") }

// datum is one key of a ConfigMap or a Secret.
type datum struct {
	text string
	pos  manifest.Position
	// secret is set for a Secret's value in the clear, and encrypted for the placeholder.
	secret, encrypted bool
}

func dataOf(o manifest.Object) map[string]datum {
	data := map[string]datum{}
	for _, field := range []string{"data", "stringData"} {
		for key, value := range o.Body.Get(field).Entries() {
			d := datum{text: value.Str(), pos: value.Pos, secret: o.Kind == "Secret"}
			if decoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(d.text), "")); d.secret && field == "data" && err == nil {
				d.text = string(decoded)
			}
			if isEncrypted(d.text) {
				d = datum{text: placeholder, pos: value.Pos, encrypted: true}
			}
			data[key] = d
		}
	}
	return data
}

// input reads an entry of substituteFrom or valuesFrom.
func (r *reconciler) input(ref *manifest.Node) (data map[string]datum, found bool) {
	o, found := r.find(ref, r.object)
	if !found && !ref.Get("optional").IsTrue() {
		r.lack(ref, "%s %q, which is not in Git", ref.Get("kind").Str(), ref.Get("name").Str())
	}
	return dataOf(o), found
}
