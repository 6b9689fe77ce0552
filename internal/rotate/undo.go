package rotate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/nextminor/nextminor/internal/rotate/cluster"
	"github.com/nextminor/nextminor/internal/rotate/drain"
	"github.com/nextminor/nextminor/internal/rotate/preflight"
	"github.com/nextminor/nextminor/internal/rotate/state"
)

// suspect is a wave whose moved pods may not have come back.
type suspect struct {
	pool     preflight.Pool
	baseline cluster.Baseline
	nodes    int
}

// undone says what a run that stops has left behind.
type undone struct {
	notes  []string
	failed bool
}

func (u undone) String() string { return strings.Join(u.notes, " ") }

// undo takes back this rotation's marks, and empties any new node on which the moved pods never became ready.
func (r *run) undo(ctx context.Context, failure error) undone {
	u := undone{notes: r.notes}
	in, err := r.at(r.in, r.view.Snapshot())
	// A write that was cut short may have landed unseen, so the nodes of the pools are asked, not the view.
	var marked, cordoned []string
	for _, node := range in.Snapshot.Nodes {
		mark := in.Marks[node.Name]
		if mark.Cordoned && mark.Step != state.Quarantined {
			cordoned = append(cordoned, node.Name)
		}
		if mark.Step != "" || failure != nil && r.inPool(node) {
			marked = append(marked, node.Name)
		}
	}
	err = errors.Join(err, r.edit(ctx, marked, func(_ string, node *state.Node) {
		if node.Step != state.Quarantined {
			node.Forget()
		}
	}))
	switch {
	case err != nil:
		u.notes, u.failed = append(u.notes, fmt.Sprintf("Its cordons and taints could not all be undone (%v); `nextminor-rotate abort` tries again.", err)), true
	case len(cordoned) > 0:
		u.notes = append(u.notes, fmt.Sprintf("Uncordoned %s, and removed this run's taints.", preflight.Some(cordoned)))
	default:
		u.notes = append(u.notes, "Nothing of this run is left cordoned or tainted.")
	}
	if _, short := errors.AsType[cluster.Shortfall](failure); err == nil && (short || errors.Is(failure, cluster.ErrTimeout)) {
		u.notes = append(u.notes, r.quarantine(ctx)...)
	}
	return u
}

func (r *run) inPool(node *corev1.Node) bool {
	for _, pool := range r.Target.Pools {
		if pool.Has(node) && slices.Contains(r.in.Record.Unfinished, pool.Name) {
			return true
		}
	}
	return false
}

// quarantine sends pods back from a node that is Ready and cannot run them. Uncordoning the old node would not:
// nothing moves a pod that is only unready. The node stays cordoned, or they would return to it.
func (r *run) quarantine(ctx context.Context) (notes []string) {
	s, pool := r.view.Snapshot(), r.suspect.pool
	stuck := map[string][]*corev1.Pod{}
	var nodes []string
	for _, count := range r.suspect.baseline {
		for _, pod := range s.PodsOf(count.Owner) {
			node := s.Node(pod.Spec.NodeName)
			if node == nil || !pool.Declared.Has(node) || pool.IsOutdated(node) || s.ReadyOf(count.Owner) >= s.Wanted(count) {
				continue
			}
			hadTime := s.Time.Sub(pod.CreationTimestamp.Time) > r.Target.Settings.Timeouts.Validate/2
			if hadTime && !s.Ready(pod) && pod.DeletionTimestamp == nil && r.policy.Judge(s, pod).Fate != drain.Refuse && drain.Pinned(s, pod) == "" {
				nodes, stuck[node.Name] = append(nodes, node.Name), append(stuck[node.Name], pod)
			}
		}
	}
	nodes = slices.Compact(slices.Sorted(slices.Values(nodes)))
	for _, name := range nodes[:min(len(nodes), r.suspect.nodes)] {
		err := r.edit(ctx, []string{name}, func(_ string, node *state.Node) {
			node.Cordon()
			node.Step = state.Quarantined
		})
		for _, pod := range stuck[name] {
			if err == nil {
				_, err = drain.EvictPod(ctx, r.Client, pod, false)
			}
		}
		if err != nil {
			notes = append(notes, fmt.Sprintf("Pods do not become Ready on the up-to-date node %s, and it could not be emptied: %v.", name, err))
			continue
		}
		r.say(ctx, state.Warning, name, "cordoned, and its unready pods evicted: they never became Ready here")
		notes = append(notes, fmt.Sprintf("Pods do not become Ready on the up-to-date node %s, so it is cordoned and they were evicted; "+
			"replace it, or repair it and release it with `nextminor-rotate abort`.", name))
	}
	return notes
}
