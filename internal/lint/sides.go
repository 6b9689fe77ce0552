package lint

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/exempt"
	"github.com/nextminor/nextminor/internal/finding"
	"github.com/nextminor/nextminor/internal/fleet"
	"github.com/nextminor/nextminor/internal/history"
	"github.com/nextminor/nextminor/internal/promote"
	"github.com/nextminor/nextminor/internal/tree"
)

// Sides reads several states of one tree for the gate. What they share is rendered once.
type Sides struct{ session *session }

// NewSides reads the whole tree whatever the paths, and each cluster at its own version.
func NewSides(in Input) *Sides {
	in.Paths, in.Target, in.Clusters = append([]string{"."}, in.Paths...), Target{}, nil
	s := open(in)
	s.View(in.Tree) // from the second view on, loose files are parsed once
	return &Sides{s}
}

// Close ends the workers.
func (s *Sides) Close() { s.session.close() }

// Side is one state.
type Side struct{ *analysis }

// Survey reads the fleet of a state, and renders none of its clusters.
func (s *Sides) Survey(ctx context.Context, state tree.Overlay, cfg config.Config) (*Side, error) {
	sv, err := s.session.survey(ctx, s.session.View(s.session.in.Tree.With(state)), cfg, false)
	if err != nil {
		return nil, err
	}
	return &Side{&analysis{survey: sv, versions: sv.versionsFor(Target{})}}, nil
}

// Render judges each cluster, which also finds its add-ons.
func (s *Side) Render(ctx context.Context) (err error) {
	if len(s.clusters) > 0 {
		s.pass, err = s.passAt(ctx, s.versions)
	}
	return err
}

// Fault is the UsageError of a config that points at a version which cannot be read, or nil.
func (s *Side) Fault() error { return s.fault }

// Environments are those of its config, or of the repository that holds its fleet.
func (s *Side) Environments() []config.Environment { return s.fleet.Environments }

// Clusters are plain data. Before Render they have only their managed add-ons.
func (s *Side) Clusters() []fleet.Cluster {
	var clusters []fleet.Cluster
	for _, c := range s.clusters {
		plain := c.Cluster
		plain.Deployment, plain.Addons, plain.NodePools = nil, withInstalled(c.Addons, s.installed[c.Name]), nil
		for _, pool := range c.NodePools { // less their scripts, which may hold secrets
			plain.NodePools = append(plain.NodePools, fleet.NodePool{Name: pool.Name, Version: pool.Version, Image: pool.Image, Follows: pool.Follows})
		}
		clusters = append(clusters, plain)
	}
	return clusters
}

// Candidates look like clusters, but neither their module nor the config says so.
func (s *Side) Candidates() (candidates []fleet.Cluster) {
	for _, c := range s.fleet.Candidates {
		candidates = append(candidates, fleet.Cluster{Name: c.Name, Environment: c.Environment, Version: c.Version})
	}
	return candidates
}

// Unread lists the parts of the fleet that could not be read.
func (s *Side) Unread() (unread []promote.Unchecked) {
	for _, f := range s.exempt(slices.Clone(s.fleet.Findings)).Kept {
		if f.Rule == finding.NotRendered {
			unread = append(unread, promote.Unchecked{Message: f.Message})
		}
	}
	return unread
}

// Readiness says what stands against some clusters of a rendered side. base is the side without the change.
func (s *Side) Readiness(ctx context.Context, base *Side, change history.Diff, clusters []string) (map[string]promote.Readiness, error) {
	for _, c := range slices.Concat(s.clusters, base.clusters) {
		c.chosen = slices.Contains(clusters, c.Name)
	}
	if err := base.applyPolicies(ctx, nil); err != nil {
		return nil, err
	}
	if err := s.applyPolicies(ctx, base.analysis); err != nil {
		return nil, err
	}
	s.findings = withoutAwake(s.findings)
	for i := range s.findings {
		s.findings[i].New = true
	}
	markOld(s.findings, base.findings, change)
	slices.SortStableFunc(s.findings, finding.Compare)
	now, before := s.sourcesOf(s.view), s.sourcesOf(base.view)
	sorted := exempt.Apply(s.findings, s.in.Config.Ignore, func(file string) []string {
		if old, renamed := change.Renamed[file]; renamed {
			return exempt.WithoutAdded(now.lines(file), before.lines(old))
		}
		return exempt.WithoutAdded(now.lines(file), before.lines(file))
	}, s.in.Now)
	all := map[string]promote.Readiness{}
	for _, c := range s.clusters {
		if c.chosen {
			r := s.readinessOf(c, sorted)
			r.Dropped = s.dropped(c, base.cluster(c.Name))
			all[c.Name] = r
		}
	}
	return all, nil
}

// dropped lists what the config of the base gave a cluster, that this side still has and does not give it.
func (s *Side) dropped(now, before *cluster) (paths []string) {
	for _, m := range cmp.Or(before, &cluster{}).Manifests {
		listed := slices.ContainsFunc(now.Manifests, func(kept config.Manifest) bool { return kept.Repo == m.Repo && tree.Under(m.Path, kept.Path) })
		if t := s.view.Tree(); !listed && (m.Repo != "" || !now.deploysAll() && (t.IsDir(m.Path) || t.IsFile(m.Path))) {
			paths = append(paths, finding.InRepo(m.Repo, m.Path))
		}
	}
	return paths
}

// Gaps lists the roots of the clusters that could not be rendered at all.
func (s *Side) Gaps() (paths []string) {
	for _, root := range s.roots {
		if status, _ := root.Status(); root.Cluster != "" && (status == finding.Failed || status == finding.Unrendered) {
			paths = union(paths, []string{s.view.Name(root.Deployed)})
		}
	}
	return paths
}

func (s *Side) readinessOf(c *cluster, sorted exempt.Result) (r promote.Readiness) {
	excused := map[string]bool{}
	excuse := func(f finding.Finding, ignored bool) {
		if clusterOf(f) == c.Name && (f.Rule == finding.NotRendered || f.Rule == finding.RenderFailed || f.Rule == finding.InvalidManifest) {
			for _, root := range f.Roots {
				excused[root] = ignored
			}
		}
	}
	for _, i := range sorted.Ignored {
		excuse(i.Finding, true)
	}
	for _, f := range sorted.Kept {
		if excuse(f, false); clusterOf(f) == c.Name && strandsNodes(f) {
			f.Severity = finding.Error
		}
		if clusterOf(f) == c.Name && (f.Severity == finding.Error || f.Rule == finding.AddonUnknown && f.Severity == finding.Warning) {
			r.Findings = append(r.Findings, f)
		}
	}
	for _, root := range s.roots {
		if !c.gets(root) {
			continue
		}
		r.Objects += workloads(root)
		if status, reason := root.Status(); status != finding.Rendered && !excused[s.view.Name(root.Deployed)] {
			r.Gaps = append(r.Gaps, finding.Root{Path: s.view.Name(root.Deployed), Kind: root.Kind, Status: status, Reason: strings.TrimSuffix(s.view.Plain(reason), ".")})
		}
	}
	return r
}
