package rotate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nextminor/nextminor/internal/rotate/cluster"
	"github.com/nextminor/nextminor/internal/rotate/state"
)

func surgeOf(w *wave) *state.Surge {
	surge := &state.Surge{Pool: w.pool.Name}
	for _, node := range w.pool.Members {
		if surge.Known = append(surge.Known, node.UID); slices.Contains(w.Nodes, node.Name) {
			surge.Replaces = append(surge.Replaces, node.UID)
		}
	}
	return surge
}

// surge adds a wave's new nodes, moves its pods, and removes its old nodes only once all is well without them.
func (r *run) surge(ctx context.Context, w *wave) error {
	in, pool, err := r.look(r.view.Snapshot(), w.pool)
	if err != nil {
		return err
	}
	w.recall(in)
	// The size comes from the nodes that are there, so it is the same however often it is asked for.
	old := r.oldNodes(pool.Members)
	if added := len(r.newNodes(pool.Members)); added < len(old) {
		if err := r.lease.Hold(ctx); err != nil {
			return err
		}
		r.say(ctx, state.Detail, "", "growing pool %s to %d nodes", pool.Name, pool.Nodes-added+len(old))
		if err := w.machines.Grow(ctx, pool.Declared, pool.Nodes-added+len(old), old); err != nil {
			return err
		}
	}
	added, err := r.awaitNew(ctx, w, len(old))
	if err != nil {
		return err
	}
	full := slices.DeleteFunc(names(old), func(name string) bool { return in.Marks[name].Step == state.Removing })
	if err := r.empty(ctx, w, full); err != nil {
		return err
	}
	if err := r.validate(ctx, w, added); err != nil {
		return err
	}
	for _, node := range old {
		if err := r.remove(ctx, w, node); err != nil {
			return err
		}
	}
	err = r.view.Await(ctx, r.Target.Settings.Timeouts.Node, func(s *cluster.Snapshot) (cluster.Pending, error) {
		if left := r.oldNodes(s.Nodes); len(left) > 0 {
			return cluster.Pending(fmt.Sprintf("node %s was deleted and is still there", left[0].Name)), nil
		}
		return "", nil
	})
	if err == nil {
		r.in.Record.Surge = nil
	}
	return err
}

func (r *run) oldNodes(nodes []*corev1.Node) []*corev1.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(node *corev1.Node) bool { return !slices.Contains(r.in.Record.Surge.Replaces, node.UID) })
}

func (r *run) newNodes(members []*corev1.Node) []*corev1.Node {
	return slices.DeleteFunc(slices.Clone(members), func(node *corev1.Node) bool { return slices.Contains(r.in.Record.Surge.Known, node.UID) })
}

// awaitNew shields each new node as it appears, and returns those that can take pods once there are enough.
func (r *run) awaitNew(ctx context.Context, w *wave, wanted int) (fit []string, err error) {
	err = r.view.Await(ctx, r.Target.Settings.Timeouts.Node, func(s *cluster.Snapshot) (cluster.Pending, error) {
		in, pool, err := r.look(s, w.pool)
		if err != nil {
			return "", err
		}
		var bare []string
		var why cluster.Pending
		fit = nil
		for _, node := range r.newNodes(pool.Members) {
			if in.Marks[node.Name].Step == "" && !pool.IsOutdated(node) {
				bare = append(bare, node.Name)
			}
			pending := unfit(s, pool, node.Name)
			if pending == "" && node.Spec.Unschedulable {
				pending = cluster.Pending("node " + node.Name + " is cordoned")
			}
			if why = cmp.Or(why, pending); pending == "" {
				fit = append(fit, node.Name)
			}
		}
		err = r.edit(ctx, bare, func(_ string, node *state.Node) {
			node.Shield()
			node.Step = state.New
		})
		if err != nil || len(fit) >= wanted {
			return "", err
		}
		return cluster.Pending(fmt.Sprintf("%d of %d new nodes are ready for pods (%s)", len(fit), wanted, cmp.Or(why, "no other has joined the pool"))), nil
	})
	if err != nil {
		return nil, err
	}
	for _, name := range fit {
		r.say(ctx, state.NodeStep, name, "joined, and Ready at %s", w.pool.To)
	}
	return fit, nil
}

// remove deletes a Node only after the provider has said that its machine is off. Before that, a
// StatefulSet could start a second copy of a pod that still runs.
func (r *run) remove(ctx context.Context, w *wave, node *corev1.Node) error {
	if err := r.step(ctx, state.Removing, node.Name); err != nil {
		return err
	}
	if err := r.lease.Hold(ctx); err != nil {
		return err
	}
	if err := w.machines.Remove(ctx, w.pool.Declared, node); err != nil {
		return err
	}
	err := cluster.Retry(ctx, func(ctx context.Context) error {
		err := r.Client.CoreV1().Nodes().Delete(ctx, node.Name, metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &node.UID}})
		if apierrors.IsNotFound(err) || apierrors.IsConflict(err) { // gone, or its name is a new node's
			return nil
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("delete node %s: %w", node.Name, err)
	}
	r.say(ctx, state.NodeStep, node.Name, "drained and removed")
	return nil
}
