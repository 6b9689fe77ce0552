// Package evidence holds what was observed on a cluster, and the file that stores it.
//
// A report that cannot be read is kept as such, with the cause: leaving it out
// could join two healthy stretches that it separates.
package evidence

import (
	"maps"
	"slices"
	"time"
)

// SchemaVersion is the format of the file, and of a Deployment's payload.
const SchemaVersion = 1

// Report is one observation of one cluster.
type Report struct {
	Cluster string    `json:"cluster"`
	Time    time.Time `json:"time"`
	Healthy bool      `json:"healthy"`
	// Version is that of the API server.
	Version string `json:"version"`
	// NodePools holds the distinct kubelet versions of each pool, and Images its node images.
	NodePools map[string][]string `json:"nodePools,omitempty"`
	Images    map[string][]string `json:"images,omitempty"`
	// Addons holds the version of each add-on that runs.
	Addons map[string]string `json:"addons,omitempty"`
	// ClusterUID is that of the kube-system namespace.
	ClusterUID string `json:"clusterUID,omitempty"`
	// Problems say why it is not healthy.
	Problems []string `json:"problems,omitempty"`
	// Findings are what the live cluster holds that its next minor breaks.
	Findings []Finding `json:"findings,omitempty"`

	// Reporters are the logins that had a hand in it. It is empty for a report from a file.
	Reporters []string `json:"-"`
	// Unreadable says why the other fields cannot be relied on. Cluster and Time may then be unset.
	Unreadable string `json:"-"`
}

// Finding is a finding of the live cluster.
type Finding struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	// Target is the minor at which it was judged.
	Target string `json:"target,omitempty"`
	// Place is where in the cluster it is, as lint names it: <live>/KIND/NAMESPACE/NAME. Other writers may leave it out.
	Place string `json:"place,omitempty"`
}

// SameState reports whether two reports saw the same cluster with the same versions and findings, whatever its health.
func (r Report) SameState(other Report) bool {
	return r.Cluster == other.Cluster && r.ClusterUID == other.ClusterUID && r.Version == other.Version &&
		maps.EqualFunc(r.NodePools, other.NodePools, slices.Equal) && maps.EqualFunc(r.Images, other.Images, slices.Equal) &&
		maps.Equal(r.Addons, other.Addons) && slices.Equal(r.Findings, other.Findings)
}
