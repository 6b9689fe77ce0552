// Package flux follows Flux: Kustomizations, HelmReleases and their sources.
//
// It builds what the controllers would, as far as Git holds the inputs. One that
// Git does not hold makes the root partial or not rendered, with the reason.
// No key is needed: what SOPS has encrypted becomes a placeholder.
package flux

import (
	"cmp"
	"fmt"

	"github.com/nextminor/nextminor/internal/finding"
	"github.com/nextminor/nextminor/internal/manifest"
	"github.com/nextminor/nextminor/internal/render/unit"
)

// The API groups that are followed.
const (
	kustomizeGroup = "kustomize.toolkit.fluxcd.io"
	operatorGroup  = "fluxcd.controlplane.io"
	helmGroup      = "helm.toolkit.fluxcd.io"
)

// Marker is in every file that holds an object of Flux or of its operator.
const Marker = "fluxcd."

type follower struct {
	// own is the name of the source that the cluster was bootstrapped from.
	own string
	// start is the directory of the entry point.
	start string
}

// New returns the Follower of a cluster. Its entry may be the zero value.
func New(entry Entry) unit.Follower {
	return follower{own: entry.Object.Body.Get("spec", "sourceRef", "name").Str(), start: entry.Dir}
}

func isKustomization(o manifest.Object) bool {
	return o.Kind == "Kustomization" && o.API().Group() == kustomizeGroup && o.Body.Get("spec", "sourceRef").IsSet()
}

// isRelease leaves out the fragments that only patch a release.
func isRelease(o manifest.Object) bool {
	return o.Kind == "HelmRelease" && o.API().Group() == helmGroup &&
		(o.Body.Get("spec", "chart", "spec", "sourceRef", "name").IsSet() || o.Body.Get("spec", "chartRef").IsSet())
}

func (follower) Follows(o manifest.Object) bool {
	return isKustomization(o) || isRelease(o) || (o.Kind == "ResourceSet" && o.API().Group() == operatorGroup)
}

func (f follower) Follow(env unit.Env, o manifest.Object) ([]unit.Unit, bool) {
	r := &reconciler{follower: f, env: env, object: o, spec: o.Body.Get("spec"), unit: unit.Unit{For: o, Path: o.Pos.File}}
	switch o.Kind {
	case "Kustomization":
		r.unit.Kind = finding.Kustomize
		r.kustomization()
	case "HelmRelease":
		r.unit.Kind = finding.Helm
		r.release()
	default:
		r.unit.Kind = finding.Other
		r.giveUp(nil, "the templates of the Flux Operator are not expanded")
	}
	return []unit.Unit{r.unit}, r.waits
}

// reconciler makes the unit of one object.
type reconciler struct {
	follower
	env    unit.Env
	object manifest.Object
	spec   *manifest.Node
	unit   unit.Unit
	// waits is set if something was not found that another unit may still bring.
	waits bool
	// depth counts the artifacts that are being made.
	depth int
}

func (r *reconciler) name() string { return fmt.Sprintf("%s %q", r.object.Kind, r.object.Name) }

// find looks up what a reference names. Its namespace defaults to that of the object that holds it.
func (r *reconciler) find(ref *manifest.Node, holder manifest.Object) (manifest.Object, bool) {
	found, ok := r.env.Find(ref.Get("kind").Str(), cmp.Or(ref.Get("namespace").Str(), holder.Namespace), ref.Get("name").Str())
	r.waits = r.waits || !ok
	return found, ok
}

// giveUp records why nothing can be rendered.
func (r *reconciler) giveUp(at *manifest.Node, format string, args ...any) {
	r.unit.Known.Need(r.at(at), r.name()+" was not rendered: "+fmt.Sprintf(format, args...), "")
}

// lack records an input that rendering must do without.
func (r *reconciler) lack(at *manifest.Node, format string, args ...any) {
	r.unit.Doubtful = true
	r.unit.Known.Lack(r.at(at), r.name()+" was rendered without "+fmt.Sprintf(format, args...), "")
}

func (r *reconciler) at(n *manifest.Node) manifest.Position {
	if n == nil {
		return r.object.Pos
	}
	return n.Pos
}
