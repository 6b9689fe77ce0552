// Package live reads what Git cannot show: a running cluster, and what EKS says of it.
//
// It sends only GET requests, and reads each list in pages. What it may not or
// cannot read is a Gap, never an empty list. Of a Secret it keeps only a Helm
// release, and no error quotes one.
package live

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"

	"github.com/nextminor/nextminor/internal/finding"
	"github.com/nextminor/nextminor/internal/kube"
	"github.com/nextminor/nextminor/internal/manifest"
)

// Cluster is what was read. The zero value, with Insights, is a cluster of which only those are known.
type Cluster struct {
	// Context is the kubeconfig's name for it.
	Context  string
	Version  kube.Version
	Releases []Release
	Writes   []Write
	// Running holds the workloads and disruption budgets as they are now, and CRDs the definitions without their schemas.
	Running, CRDs []manifest.Object
	Requests      []Request
	Insights      []Insight
	Gaps          []Gap
	// Objects counts all that were looked at.
	Objects int
}

// Part is one source of knowledge in a cluster.
type Part string

// The parts.
const (
	Helm     Part = "helm"
	Objects  Part = "objects"
	Metrics  Part = "metrics"
	Insights Part = "insights"
)

// Gap is something that was not read.
type Gap struct {
	Part Part
	// What names it, and Why is the same for all that one cause hides.
	What, Why string
}

// Place is the path of something live in a finding: <live>/KIND/NAMESPACE/NAME.
func Place(parts ...string) string {
	return finding.Live + "/" + strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "/")
}

// reader is one reading of a cluster.
type reader struct {
	api
	lock sync.Mutex
	Cluster
}

// Read reads a cluster. The error means that it does not answer, or does not know who is asking.
func Read(ctx context.Context, config *rest.Config) (*Cluster, error) {
	config = rest.CopyConfig(config)
	config.UserAgent, config.WarningHandler, config.QPS, config.Burst = Agent, rest.NoWarnings{}, 50, 100
	config.ContentConfig, config.Timeout = rest.ContentConfig{}, time.Minute
	client, err := connect(config)
	if err != nil {
		return nil, err
	}
	r := &reader{api: client}
	if r.Version, err = r.version(ctx); err != nil {
		return nil, fmt.Errorf("the cluster at %s: %w", config.Host, err)
	}
	resources, err := r.resources(ctx)
	if err != nil {
		return nil, fmt.Errorf("the cluster at %s: %w", config.Host, err)
	}
	r.readRequests(ctx, resources) // first, so that our own lists are not yet among them
	var reading errgroup.Group
	reading.SetLimit(4)
	reading.Go(func() error { r.readReleases(ctx); return nil })
	for _, resource := range resources {
		reading.Go(func() error { r.readResource(ctx, resource); return nil })
	}
	_ = reading.Wait() // each fault is a gap
	r.sort()
	return &r.Cluster, ctx.Err()
}

// Agent is the user agent of our requests.
const Agent = "nextminor"

func (r *reader) miss(part Part, what string, err error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.Gaps = append(r.Gaps, Gap{part, what, explain(err)})
}

func (r *reader) sort() {
	byPlace := func(a, b manifest.Object) int { return strings.Compare(a.Pos.File, b.Pos.File) }
	slices.SortFunc(r.Running, byPlace)
	slices.SortFunc(r.CRDs, byPlace)
	slices.SortStableFunc(r.Writes, func(a, b Write) int { return byPlace(a.Object, b.Object) })
	slices.SortFunc(r.Gaps, func(a, b Gap) int { return strings.Compare(a.What, b.What) })
}
