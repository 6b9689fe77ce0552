package preflight

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/rotate/cluster"
	"github.com/nextminor/nextminor/internal/rotate/provider"
	"github.com/nextminor/nextminor/internal/rotate/state"
	"github.com/nextminor/nextminor/internal/rotate/target"
	"github.com/nextminor/nextminor/internal/words"
)

// membership finds nodes that no pool has, or that two have, and pools with no nodes.
func (c *checker) membership() {
	var unpooled []string
	filled := map[string]bool{}
	for _, node := range c.Snapshot.Nodes {
		var pools []string
		for _, pool := range c.Target.Pools {
			if pool.Has(node) {
				pools, filled[pool.Name] = append(pools, pool.Name), true
			}
		}
		if len(pools) == 0 {
			unpooled = append(unpooled, node.Name)
		} else if both := strings.Join(pools, " and "); len(pools) > 1 && c.first(RuleConfig, both) {
			c.block(RuleConfig, "node %s is in the pools %s; their selectors must not overlap", node.Name, both)
		}
	}
	if len(unpooled) > 0 {
		c.warn(RuleUnpooled, "no declared pool has %s, so nothing rotates them", Some(unpooled))
	}
	missed := Missed(c.Target, c.Snapshot)
	for _, why := range missed {
		c.block(RuleConfig, "%s", why)
	}
	for _, pool := range c.Target.Pools {
		if !filled[pool.Name] && missed == nil {
			c.warn(RuleConfig, "pool %s has no nodes; unless it is scaled to zero, check its selector", pool.Name)
		}
	}
}

// Missed finds a mistyped selector: a pool of the user's own commands that has no node, while nodes that would be outdated in it are in no pool.
// A provider knows the size of its own pools.
func Missed(t target.Cluster, s *cluster.Snapshot) (problems []string) {
	for _, pool := range t.Pools {
		if pool.Provider != config.ProviderCommand || slices.ContainsFunc(s.Nodes, pool.Has) {
			continue
		}
		var strays []string
		for _, node := range s.Nodes {
			if (Pool{Declared: pool}).IsOutdated(node) && !slices.ContainsFunc(t.Pools, func(p target.Pool) bool { return p.Has(node) }) {
				strays = append(strays, node.Name)
			}
		}
		if strays != nil {
			problems = append(problems, fmt.Sprintf("pool %s has no nodes, and no pool has the outdated %s; check its selector, or declare their pool with `strategy: watch`", pool.Name, Some(strays)))
		}
	}
	return problems
}

// Some names the first few, and counts the rest.
func Some(names []string) string { return words.Some(names, 5) }

func (c *checker) pool(p Pool) {
	switch {
	case p.owner != "":
		c.warn(RuleOtherOwner, "%s owns the nodes of pool %s, so the run only watches and validates it", p.owner, p.Name)
	case p.Strategy == "":
		c.block(RuleConfig, "pool %s has %d outdated nodes and no rotation.strategy; use watch if something else upgrades it", p.Name, p.Outdated)
	}
	c.poolSkew(p)
	c.health(p)
	c.daemons(p)
	c.unavailable(p)
	if p.Strategy == config.Managed {
		c.forecast("pool "+p.Name, c.Forecasts[p.Name])
	}
	if p.Strategy == config.Managed || p.Strategy == config.Watch {
		c.localTraffic()
	}
}

func (c *checker) health(p Pool) {
	// Where a roll is under way, nodes come and go by design.
	rolling := p.Strategy == config.Watch || c.Forecasts[p.Name].Busy != ""
	for _, node := range p.Members {
		mark, why := c.Marks[node.Name], c.Snapshot.Unhealthy(node)
		switch {
		case mark.Step == state.Quarantined:
			c.block(RuleQuarantined, "node %s was emptied because its pods never became Ready; replace it, or repair it and release it with `nextminor-rotate abort`", node.Name)
		case mark.Step.InWave():
		case why != "" && rolling:
			c.warn(RuleUnhealthy, "%s", why)
		case why != "":
			c.block(RuleUnhealthy, "%s; repair or remove it first", why)
		case node.Annotations["weave.works/kured-reboot-in-progress"] != "" && !rolling:
			c.block(RuleOtherOwner, "kured is rebooting node %s; let it finish", node.Name)
		case node.Spec.Unschedulable && !mark.Cordoned && !rolling:
			c.warn(RuleCordoned, "someone else has cordoned node %s; the run will not uncordon it", node.Name)
		}
	}
}

func (c *checker) daemons(p Pool) {
	for _, node := range p.Stale {
		if why := c.Snapshot.MissingDaemon(node); why != "" && !c.Marks[node.Name].Step.InWave() && cluster.NodeReady(node) {
			c.warn(RuleUnhealthy, "%s; the run halts if that is so on a rotated node too", why)
			return
		}
	}
}

// unavailable lets any pool lose one node, which is the least that an upgrade in place can take.
func (c *checker) unavailable(p Pool) {
	var down int
	if p.Strategy == config.InPlace {
		down = p.waveSize(p.Nodes)
	} else if p.Surge != nil {
		down = p.Surge.Unavailable
	}
	if down > 1 && 3*down > p.Nodes && p.Outdated > 0 {
		c.block(RuleMaxUnavailable, "pool %s may have %d of its %d nodes down at once, which is more than a third; lower its maxUnavailable to %d", p.Name, down, p.Nodes, max(p.Nodes/3, 1))
	}
}

func (c *checker) forecast(subject string, f provider.Forecast) {
	if f.Busy != "" {
		c.warn(RuleOtherOwner, "%s is busy with %s; the run follows that first", subject, f.Busy)
	}
	for _, text := range f.Blockers {
		c.block(RuleProvider, "%s: %s", subject, text)
	}
	for _, text := range f.Warnings {
		c.warn(RuleProvider, "%s: %s", subject, text)
	}
	for _, subnet := range f.Subnets {
		if subnet.Free < subnet.Need && f.Busy == "" { // a change that is under way has taken its addresses
			c.block(RuleSubnet, "%s needs %d free addresses in %s, and there are %d (%s)", subject, subnet.Need, subnet.Name, subnet.Free, subnet.Why)
		}
	}
}

// localTraffic: see https://github.com/aws/containers-roadmap/issues/2748.
func (c *checker) localTraffic() {
	for _, service := range c.Snapshot.Services {
		name := service.Namespace + "/" + service.Name
		if service.Spec.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal && c.first(RuleLocalTraffic, name) {
			c.warn(RuleLocalTraffic, "Service %s has externalTrafficPolicy Local, and may drop requests: a provider can drain a node that is still in its load balancer", name)
		}
	}
}

// Subjects lists the declared values that the plan would put into effect.
func (p Plan) Subjects() (subjects []target.Subject) {
	if p.ControlPlane != nil {
		subjects = append(subjects, target.Subject{})
	}
	for _, pool := range p.Pools {
		version := slices.ContainsFunc(pool.Stale, func(node *corev1.Node) bool {
			return !target.Satisfies(node.Status.NodeInfo.KubeletVersion, pool.Declared.Version)
		})
		image := pool.Declared.Image != "" && slices.ContainsFunc(pool.Stale, func(node *corev1.Node) bool { return pool.ImageOf(node) != pool.Declared.Image })
		neither := !version && !image // no node shows which of them is behind
		if version || neither && pool.Declared.Version.Known() {
			subjects = append(subjects, target.Subject{Pool: pool.Name})
		}
		if image || neither && pool.Declared.Image != "" {
			subjects = append(subjects, target.Subject{Pool: pool.Name, Image: true})
		}
	}
	return subjects
}
