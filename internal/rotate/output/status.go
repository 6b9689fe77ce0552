package output

import (
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nextminor/nextminor/internal/evidence"
	"github.com/nextminor/nextminor/internal/rotate"
	"github.com/nextminor/nextminor/internal/rotate/preflight"
	"github.com/nextminor/nextminor/internal/rotate/state"
	"github.com/nextminor/nextminor/internal/words"
)

// Status writes where a rotation stands, as Text or JSON.
func Status(w io.Writer, format string, s rotate.Status) error {
	if format == JSON {
		return writeJSON(w, s)
	}
	var p page
	switch {
	case s.Phase == state.Idle:
		p.line("%s has had no rotation with its state in the namespace %s.", s.Cluster, s.Namespace)
		if s.Elsewhere != "" {
			p.line("Another rotation has marked nodes; `--namespace %s` shows it.", s.Elsewhere)
		}
	case s.Phase == state.Running && s.Holder == "":
		p.line("%s: interrupted, and no run is at work. `nextminor-rotate run` goes on, and `nextminor-rotate abort` undoes its cordons.", s.Cluster)
	case s.Phase == state.Running:
		p.line("%s: running, by %s.", s.Cluster, s.Holder)
	default:
		p.line("%s: %s.", s.Cluster, s.Phase)
	}
	if s.Phase != state.Idle {
		p.line("  %s: %s", s.Updated.Format(time.RFC3339), s.Message)
		p.line("  started %s, digest %s", s.Started.Format(time.RFC3339), s.Digest)
	}
	for _, pull := range s.Approval.PullRequests {
		p.line("  set by %s#%d, with the approvals of: %s", pull.Repo, pull.Number, strings.Join(orNobody(pull.Approvers), ", "))
	}
	for _, pool := range s.Pools {
		p.line("  pool %s: %d of %s up to date when last counted", pool.Name, pool.Nodes-pool.Outdated, words.Count(pool.Nodes, "node"))
	}
	var outdated []string
	for _, node := range s.Nodes {
		switch {
		case node.Step == state.Outdated:
			outdated = append(outdated, node.Name)
		case node.Cordoned:
			p.line("  node %s: %s, cordoned", node.Name, node.Step)
		default:
			p.line("  node %s: %s", node.Name, node.Step)
		}
	}
	if len(outdated) > 0 {
		p.line("  still to do: %s", preflight.Some(outdated))
	}
	return p.writeTo(w)
}

func orNobody(logins []string) []string {
	if len(logins) == 0 {
		return []string{"nobody"}
	}
	return logins
}

// Aborted says what an abort did.
func Aborted(w io.Writer, before, after rotate.Status) error {
	var p page
	switch {
	case before.Phase != after.Phase:
		p.line("The rotation of %s is %s. Nothing of it is left cordoned or tainted.", after.Cluster, after.Phase)
	case len(before.Nodes) > 0:
		p.line("Released %s of %s.", words.Count(len(before.Nodes), "node"), after.Cluster)
	default:
		p.line("%s has no rotation under way with its state in the namespace %s.", after.Cluster, after.Namespace)
	}
	if before.Phase == state.Running && before.Holder == "" && (len(before.Baseline) > 0 || slices.Contains(before.Unfinished, "")) {
		p.line("No run was at work to stop the provider, so an update that it has begun goes on.")
	}
	return p.writeTo(w)
}

// Report writes an observation, as Text or JSON.
func Report(w io.Writer, format string, r evidence.Report) error {
	if format == JSON {
		return writeJSON(w, r)
	}
	var p page
	p.line("%s runs %s, and is %s.", r.Cluster, r.Version, map[bool]string{true: "healthy", false: "not healthy"}[r.Healthy])
	for _, pool := range slices.Sorted(maps.Keys(r.NodePools)) {
		p.line("  pool %s: %s", pool, strings.Join(slices.Concat(r.NodePools[pool], r.Images[pool]), ", "))
	}
	for _, addon := range slices.Sorted(maps.Keys(r.Addons)) {
		p.line("  add-on %s: %s", addon, r.Addons[addon])
	}
	for _, problem := range r.Problems {
		p.line("  problem: %s", problem)
	}
	for _, f := range r.Findings {
		p.line("  %s at %s: %s [%s]", f.Severity, f.Target, f.Message, f.Rule)
	}
	return p.writeTo(w)
}
