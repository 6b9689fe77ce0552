// Package clusterapi upgrades the control plane and the MachineDeployments of a Cluster API cluster.
//
// It changes a version and leaves the rest to Cluster API, with the rollout
// strategy that each object has. It reads v1beta1 and v1beta2, and lifts no pause but its own.
package clusterapi

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/kube"
	"github.com/nextminor/nextminor/internal/rotate/provider"
	"github.com/nextminor/nextminor/internal/rotate/target"
)

const coreGroup = "cluster.x-k8s.io"

// Provider is one Cluster of a management cluster.
type Provider struct {
	config.ClusterAPI
	client rest.Interface
}

// New makes no request.
func New(names config.ClusterAPI, management *rest.Config) (*Provider, error) {
	client, err := discovery.NewDiscoveryClientForConfig(management)
	if err != nil {
		return nil, err
	}
	return &Provider{names, client.RESTClient()}, nil
}

// ControlPlane implements provider.Provider.
func (p *Provider) ControlPlane(version kube.Version) provider.Upgrade {
	return controlPlane{p, version}
}

// Pool implements provider.Provider.
func (p *Provider) Pool(pool target.Pool) provider.Upgrade { return machines{p, pool} }

// object holds the fields that are read of a Cluster, a control plane or a MachineDeployment.
type object struct {
	Metadata metav1.ObjectMeta
	Spec     struct {
		Paused bool
		// These two are a Cluster's.
		Topology        struct{ Version string }
		ControlPlaneRef struct{ APIGroup, APIVersion, Kind, Name string }
		// Version is a control plane's.
		Version  string
		Replicas int
		machineSpec
	}
	Status struct {
		ObservedGeneration int64
		Replicas           int
		// v1beta1 has the second in place of the first.
		UpToDateReplicas, UpdatedReplicas *int
		Version                           string
	}

	kind, path string
}

func (o object) String() string { return o.kind + " " + o.Metadata.Namespace + "/" + o.Metadata.Name }

// rolling reports whether a controller has yet to see the spec, or to replace machines for it.
func (o object) rolling() bool {
	current := cmp.Or(o.Status.UpToDateReplicas, o.Status.UpdatedReplicas, &o.Status.Replicas)
	return o.Status.ObservedGeneration != 0 && o.Status.ObservedGeneration < o.Metadata.Generation || *current < o.Status.Replicas || o.Status.Replicas != o.Spec.Replicas && o.Spec.Replicas > 0
}

func (p *Provider) get(ctx context.Context, group, kind, name string) (o object, err error) {
	var served metav1.APIGroup
	data, err := p.client.Get().AbsPath("/apis", group).Do(ctx).Raw()
	if err == nil {
		err = json.Unmarshal(data, &served)
	}
	if err != nil {
		return o, fmt.Errorf("find %s on the management cluster: %w", group, err)
	}
	// Cluster API's contract makes the resource the plural of the kind.
	o.kind, o.path = kind, fmt.Sprintf("/apis/%s/namespaces/%s/%ss/%s", served.PreferredVersion.GroupVersion, p.Namespace, strings.ToLower(kind), name)
	result := p.client.Get().AbsPath(o.path).Do(ctx)
	if data, _ = result.Raw(); result.Error() != nil { // Error has the server's own words
		return o, fmt.Errorf("read %s %s/%s: %w", kind, p.Namespace, name, result.Error())
	}
	return o, json.Unmarshal(data, &o)
}

// patch merges JSON into an object.
func (p *Provider) patch(ctx context.Context, o object, format string, args ...any) error {
	if err := p.client.Patch(types.MergePatchType).AbsPath(o.path).Body(fmt.Appendf(nil, format, args...)).Do(ctx).Error(); err != nil {
		return fmt.Errorf("change %s: %w", o, err)
	}
	return nil
}

func needsPatch(version kube.Version) []string {
	if version.HasPatch || !version.Known() {
		return nil
	}
	return []string{fmt.Sprintf("Cluster API needs a version with its patch, not %s", version)}
}

type controlPlane struct {
	*Provider
	version kube.Version
}

func (c controlPlane) read(ctx context.Context) (cluster, plane object, f provider.Forecast, err error) {
	if cluster, err = c.get(ctx, coreGroup, "Cluster", c.Cluster); err != nil {
		return cluster, plane, f, err
	}
	ref := cluster.Spec.ControlPlaneRef
	if ref.Name == "" {
		return cluster, plane, f, fmt.Errorf("%s names no control plane", cluster)
	}
	if plane, err = c.get(ctx, cmp.Or(ref.APIGroup, schema.FromAPIVersionAndKind(ref.APIVersion, "").Group), ref.Kind, ref.Name); err != nil {
		return cluster, plane, f, err
	}
	asked := cmp.Or(cluster.Spec.Topology.Version, plane.Spec.Version)
	f.Behind, f.Blockers = !target.Satisfies(cmp.Or(plane.Status.Version, plane.Spec.Version), c.version), needsPatch(c.version)
	if plane.rolling() || asked != cmp.Or(plane.Status.Version, plane.Spec.Version) {
		f.Busy = "the rollout of " + plane.String()
	}
	if cluster.Spec.Paused {
		f.Blockers = append(f.Blockers, cluster.String()+" is paused")
	}
	if cluster.Spec.Topology.Version != "" {
		f.Warnings = append(f.Warnings, "its topology has one version, so Cluster API goes on to every pool by itself")
	}
	return cluster, plane, f, nil
}

func (c controlPlane) Describe(ctx context.Context) (provider.Forecast, error) {
	_, _, f, err := c.read(ctx)
	return f, err
}

func (c controlPlane) Progress(ctx context.Context) (provider.Progress, error) {
	f, err := c.Describe(ctx)
	return f.Progress, err
}

func (c controlPlane) Start(ctx context.Context) error {
	cluster, plane, f, err := c.read(ctx)
	switch {
	case err != nil || f.Busy != "" || !f.Behind:
		return err
	case cluster.Spec.Topology.Version != "":
		return c.patch(ctx, cluster, `{"spec":{"topology":{"version":"v%s"}}}`, c.version)
	}
	return c.patch(ctx, plane, `{"spec":{"version":"v%s"}}`, c.version)
}
