package rotate

import (
	"cmp"
	"context"
	"fmt"

	"github.com/nextminor/nextminor/internal/rotate/cluster"
	"github.com/nextminor/nextminor/internal/rotate/hook"
	"github.com/nextminor/nextminor/internal/rotate/preflight"
)

// unfit says why a node is not yet what its pool declares, and able to run pods.
func unfit(s *cluster.Snapshot, pool preflight.Pool, name string) cluster.Pending {
	node := s.Node(name)
	switch {
	case node == nil:
		return cluster.Pending("node " + name + " is not in the cluster")
	case pool.IsOutdated(node):
		return cluster.Pending(fmt.Sprintf("node %s runs %s, not %s", name, pool.Runs(node), pool.To))
	}
	return cluster.Pending(cmp.Or(s.Unhealthy(node), s.MissingDaemon(node)))
}

// validate ends a wave: its nodes are fit, its owners have all their pods, and the smoke test passes.
func (r *run) validate(ctx context.Context, w *wave, nodes []string) error {
	r.suspect = suspect{w.pool, w.baseline.Whole(), len(w.Nodes)}
	if err := r.awaitHealth(ctx, w.pool, append([]string{}, nodes...), r.suspect.baseline); err != nil {
		return err
	}
	return r.smokeTest(ctx, w.pool.Name)
}

// awaitHealth waits for nodes and owners. With nil for the nodes, it waits for all that the pool has at each moment.
func (r *run) awaitHealth(ctx context.Context, pool preflight.Pool, nodes []string, baseline cluster.Baseline) error {
	timeouts := r.Target.Settings.Timeouts
	recovery := cluster.Recovery{Patience: timeouts.Validate, Unschedulable: timeouts.Unschedulable}
	return r.view.Await(ctx, timeouts.Validate, func(s *cluster.Snapshot) (cluster.Pending, error) {
		_, pool, err := r.look(s, pool)
		if err != nil {
			return "", err
		}
		pending, err := recovery.Look(s, baseline)
		wanted := nodes
		if wanted == nil {
			wanted = names(pool.Members)
		}
		for _, name := range wanted {
			if why := unfit(s, pool, name); why != "" {
				return why, err
			}
		}
		return pending, err
	})
}

func (r *run) smokeTest(ctx context.Context, pool string) error {
	settings := r.Target.Settings
	if settings.SmokeTest == nil {
		return nil
	}
	return r.Hooks.Run(ctx, "the smoke test", settings.SmokeTest, settings.Timeouts.Validate, hook.Vars{"POOL": pool})
}
