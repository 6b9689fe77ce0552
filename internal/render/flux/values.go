package flux

import (
	"cmp"
	"strings"

	"github.com/nextminor/nextminor/internal/manifest"
	"github.com/nextminor/nextminor/internal/render/helm"
)

// values stacks valuesFrom in its order, then the inline values. An entry with a targetPath wins over all.
func (r *reconciler) values(release *helm.Release) {
	for _, ref := range r.spec.Get("valuesFrom").Items() {
		data, found := r.input(ref)
		key := cmp.Or(ref.Get("valuesKey").Str(), "values.yaml")
		d, hasKey := data[key]
		switch target := ref.Get("targetPath").Str(); {
		case !found, !hasKey && ref.Get("optional").IsTrue():
		case !hasKey:
			r.lack(ref, "the key %q, which %s %q does not have in Git", key, ref.Get("kind").Str(), ref.Get("name").Str())
		case target != "":
			release.Set = append(release.Set, target+"="+strings.NewReplacer(`\`, `\\`, ",", `\,`).Replace(strings.Trim(d.text, `"'`)))
			r.unit.Doubtful = r.unit.Doubtful || d.encrypted
			r.keepSecret(d, new(manifest.String(d.text)))
		case d.encrypted:
			r.lack(ref, "the values in %s %q, which are encrypted", ref.Get("kind").Str(), ref.Get("name").Str())
		default:
			r.addValues(release, d)
		}
	}
	if values := r.spec.Get("values"); values.Is(manifest.Map) {
		release.Values = append(release.Values, helm.ValuesFile{Pos: values.Pos, Node: r.withPlaceholders(values)})
	}
}

func (r *reconciler) addValues(release *helm.Release, d datum) {
	values, err := manifest.Parse(d.pos.File, []byte(d.text))
	if err != nil || (values.IsSet() && !values.Is(manifest.Map)) {
		r.unit.Doubtful = true
		r.unit.Known.Fail(d.pos, r.name()+" takes its values from here, and they are not a YAML map", "")
		return
	}
	if values == nil {
		return
	}
	// A generator's text has lost its own lines.
	values = new(values.Transform(func(n manifest.Node) manifest.Node {
		n.Pos = d.pos
		return n
	}))
	r.keepSecret(d, values)
	release.Values = append(release.Values, helm.ValuesFile{Pos: d.pos, Node: r.withPlaceholders(new(values.Without("sops")))})
}

func (r *reconciler) keepSecret(d datum, values *manifest.Node) {
	values.Transform(func(n manifest.Node) manifest.Node {
		if _, isBool := n.Bool(); d.secret && n.IsScalar() && !isBool && n.Text != "true" && n.Text != "false" {
			r.unit.Secrets = append(r.unit.Secrets, n.Text)
		}
		return n
	})
}

// withPlaceholders also notes that a chart may refuse such values through no fault of the repository.
func (r *reconciler) withPlaceholders(values *manifest.Node) *manifest.Node {
	return new(values.Transform(func(n manifest.Node) manifest.Node {
		if isEncrypted(n.Text) {
			n.Text = placeholder
		}
		r.unit.Doubtful = r.unit.Doubtful || isUnresolved(n.Text)
		return n
	}))
}
