package lint

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nextminor/nextminor/internal/finding"
	"github.com/nextminor/nextminor/internal/fleet"
)

// Discover returns the fleet, with the clusters that only rendering shows. Their manifests are their entry points.
func Discover(ctx context.Context, in Input) (fleet.Fleet, error) {
	s := open(in)
	defer s.close()
	sv, err := s.survey(ctx, s.View(in.Tree), in.Config, true)
	if err != nil {
		return fleet.Fleet{}, err
	}
	found := sv.fleet
	for _, c := range sv.clusters[len(found.Clusters):] {
		found.Clusters = append(found.Clusters, c.Cluster)
	}
	return found, nil
}

// Overview says of each cluster whether it can take the target, by default its next minor.
func Overview(ctx context.Context, in Input) (fleet.Overview, error) {
	s := open(in.orNext())
	defer s.close()
	a, err := s.analyseWithPolicies(ctx)
	if err != nil {
		return fleet.Overview{}, err
	}
	return a.overview(), nil
}

// orNext makes each cluster's next minor the target, if none is given.
func (in Input) orNext() Input {
	if !in.Target.isSet() {
		in.Target.Next = true
	}
	return in
}

// analyseWithPolicies judges the tree by itself, with no base.
func (s *session) analyseWithPolicies(ctx context.Context) (*analysis, error) {
	a, err := s.analyse(ctx, s.View(s.in.Tree), s.in.Config)
	if err != nil {
		return nil, err
	}
	return a, a.applyPolicies(ctx, nil)
}

func (a *analysis) overview() fleet.Overview {
	overview := fleet.Overview{Environments: a.fleet.Environments, Notes: a.overviewNotes()}
	overview.Unplaced = slices.DeleteFunc(a.addons(), func(addon finding.Addon) bool { return len(addon.Clusters) > 0 })
	findings := a.exempt(a.findings).Kept
	for _, f := range findings {
		if slices.ContainsFunc(a.fleet.Findings, func(own finding.Finding) bool { return own.Pos == f.Pos && own.Rule == f.Rule }) {
			overview.Findings = append(overview.Findings, f)
		}
	}
	for _, c := range a.inOrder() {
		if c.chosen && a.concerns(c) {
			overview.Rows = append(overview.Rows, a.row(c, findings))
		}
	}
	return overview
}

// concerns reports whether the paths hold the cluster's declaration, or anything that it deploys.
func (a *analysis) concerns(c *cluster) bool {
	return a.isWhole() || a.inPaths(c.Pos.File) || a.inPaths(c.Version.Pos.File) ||
		slices.ContainsFunc(a.roots, func(r placed) bool { return c.gets(r) && r.scope != unselected })
}

func (a *analysis) overviewNotes() []string {
	table := a.in.Knowledge.APIs
	notes := []string{fmt.Sprintf("The API data is of %s, and ends at %s.", table.Date(), table.Newest()), a.in.Knowledge.Support.Caveat(a.in.Now)}
	if len(a.fleet.Candidates) > 0 {
		notes = append(notes, fmt.Sprintf("%d more may be clusters behind modules that are not in the repository; `nextminor init` proposes a config for them.", len(a.fleet.Candidates)))
	}
	return slices.Concat(notes, a.idleNotes(), a.unusedRepoNotes())
}

func (a *analysis) row(c *cluster, findings []finding.Finding) fleet.Row {
	row := fleet.Row{Cluster: c.Cluster}
	row.Addons = withInstalled(c.Addons, a.installed[c.Name])
	if c.Version.Version.Known() || a.in.Target.Version.Known() {
		row.Target = a.versions[c.Name]
	}
	row.Support, _ = a.in.Knowledge.Support.EndOfSupport(string(c.Platform), c.Version.Version.Minor)
	var blocking, broken, unread []finding.Finding
	for _, f := range findings {
		if clusterOf(f) != c.Name {
			continue
		}
		switch row.Findings = append(row.Findings, f); {
		case f.Rule == finding.NotRendered:
			unread = append(unread, f)
		case f.Rule == finding.RenderFailed, f.Rule == finding.InvalidManifest:
			broken = append(broken, f)
		case f.Severity == finding.Error, strandsNodes(f):
			blocking = append(blocking, f)
		}
	}
	objects, unrendered := 0, 0
	for _, root := range a.roots {
		if status, _ := root.Status(); c.gets(root) && root.scope != unselected {
			row.Roots++
			if objects += workloads(root); status == finding.Unrendered && slices.ContainsFunc(unread, func(f finding.Finding) bool {
				return slices.Contains(f.Roots, a.view.Name(root.Deployed))
			}) {
				unrendered++
			}
		}
	}
	switch current := c.Version.Version; {
	case !row.Target.Known():
		row.Status, row.Why = fleet.Unknown, "its version is not known: "+c.Version.Why()
	case len(blocking)+len(broken) > 0:
		row.Status, row.Why = fleet.Blocked, tally(slices.Concat(blocking, broken))
	case !current.Known():
		row.Status, row.Why = fleet.Unknown, "its version is not known: "+c.Version.Why()
	case a.in.Target.Next && row.Target.Minor != current.Minor+1:
		row.Status, row.Why = fleet.Unknown, fmt.Sprintf("the data does not reach %s", current.Minor+1)
	case unrendered > 0:
		row.Status, row.Why = fleet.Unknown, fmt.Sprintf("%d of its %d roots could not be rendered", unrendered, row.Roots)
	case objects == 0:
		row.Status, row.Why = fleet.Unknown, "none of its manifests was found"
	default:
		row.Status, row.Why = fleet.Ready, readyWhy(row, objects, len(unread))
	}
	return row
}

// strandsNodes is true of a warning that stops an upgrade all the same: the target has no image for the nodes.
func strandsNodes(f finding.Finding) bool {
	return f.Rule == finding.Policy("amazon-linux-2") && f.Severity == finding.Warning
}

// workloads counts a root's objects, less those that only declare the cluster.
func workloads(root placed) (count int) {
	for _, o := range root.Objects {
		if !fleet.MayDeclare(o) {
			count++
		}
	}
	return count
}

// tally gives "2 api-removed, 1 api-reference".
func tally(findings []finding.Finding) string {
	counts := map[finding.Rule]int{}
	for _, f := range findings {
		counts[f.Rule]++
	}
	var parts []string
	for _, rule := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[rule], rule))
	}
	return strings.Join(parts, ", ")
}

func readyWhy(row fleet.Row, objects, gaps int) string {
	why := fmt.Sprintf("no error in %d objects", objects)
	if objects == 1 {
		why = "no error in its one object"
	}
	if gaps > 0 {
		why += ", but some parts were not rendered"
	}
	if steps := row.Target.Minor - row.Version.Version.Minor; steps > 1 {
		why += fmt.Sprintf("; it is %d minors away", steps)
	}
	return why
}
