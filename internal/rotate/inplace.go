package rotate

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/nextminor/nextminor/internal/rotate/cluster"
	"github.com/nextminor/nextminor/internal/rotate/state"
)

// rebootGrace is how long a node that an earlier run's command may have rebooted has to come back, before the command runs again.
const rebootGrace = 2 * time.Minute

// inPlace drains a wave, upgrades its machines, and gives them back.
func (r *run) inPlace(ctx context.Context, w *wave) error {
	in, _, err := r.look(r.view.Snapshot(), w.pool)
	if err != nil {
		return err
	}
	w.recall(in)
	full := slices.DeleteFunc(slices.Clone(w.Nodes), func(name string) bool {
		node, step := in.Snapshot.Node(name), in.Marks[name].Step
		drained := node != nil && node.Spec.Unschedulable && (step == state.Upgrading || step == state.Upgraded)
		return node == nil || drained || !w.pool.IsOutdated(node)
	})
	if err := r.empty(ctx, w, full); err != nil {
		return err
	}
	s := r.view.Snapshot()
	nodes := slices.DeleteFunc(slices.Clone(w.Nodes), func(name string) bool { return s.Node(name) == nil })
	// One failure lets the others finish: a command that is cut short leaves a machine half upgraded.
	var group errgroup.Group
	for _, name := range nodes {
		step := in.Marks[name].Step
		if slices.Contains(full, name) {
			step = state.Draining
		}
		group.Go(func() error { return r.upgradeNode(ctx, w, name, step) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	err = r.edit(ctx, nodes, func(_ string, node *state.Node) {
		node.Restore()
		node.Step = state.Validating
	})
	if err != nil {
		return err
	}
	if err := r.validate(ctx, w, nodes); err != nil {
		return err
	}
	return r.edit(ctx, nodes, func(_ string, node *state.Node) { node.Forget() })
}

// upgradeNode takes a drained node from a step to being Ready and up to date.
func (r *run) upgradeNode(ctx context.Context, w *wave, name string, step state.Step) error {
	timeout := r.Target.Settings.Timeouts.Node
	if step == state.Upgrading {
		err := r.view.Await(ctx, min(timeout, rebootGrace), func(s *cluster.Snapshot) (cluster.Pending, error) {
			if !cluster.NodeReady(s.Node(name)) {
				return "it is not Ready", nil
			}
			return "", nil
		})
		if err != nil && !errors.Is(err, cluster.ErrTimeout) {
			return err
		}
	}
	if node := r.view.Snapshot().Node(name); node != nil && w.pool.IsOutdated(node) && step != state.Upgraded {
		if err := r.step(ctx, state.Upgrading, name); err != nil {
			return err
		}
		r.say(ctx, state.NodeStep, name, "drained; upgrading to %s", w.pool.To)
		if err := w.machines.UpgradeNode(ctx, w.pool.Declared, node); err != nil {
			return err
		}
		if err := r.step(ctx, state.Upgraded, name); err != nil {
			return err
		}
	}
	err := r.view.Await(ctx, timeout, func(s *cluster.Snapshot) (cluster.Pending, error) { return unfit(s, w.pool, name), nil })
	if err == nil {
		r.say(ctx, state.NodeStep, name, "Ready at %s", w.pool.To)
	}
	return err
}
