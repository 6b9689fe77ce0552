package rotate

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nextminor/nextminor/internal/rotate/state"
)

// Status is where a rotation stands. It needs the cluster alone: no repository, no cloud and no GitHub.
type Status struct {
	SchemaVersion int `json:"schemaVersion"`
	state.Record
	// Holder is the run that is at work now, or "".
	Holder string `json:"holder"`
	// Nodes are those that carry a mark.
	Nodes []NodeStatus `json:"nodes"`
	// Namespace is where the state was looked for. Elsewhere is another, if a node is marked by a rotation that keeps its state there.
	Namespace string `json:"namespace"`
	Elsewhere string `json:"elsewhere,omitzero"`
}

// NodeStatus is one marked node.
type NodeStatus struct {
	Name string     `json:"name"`
	Step state.Step `json:"step"`
	// Cordoned is set if the cordon is the rotation's.
	Cordoned bool `json:"cordoned"`
}

// ReadStatus refuses if the state is that of a cluster of another name.
func ReadStatus(ctx context.Context, store state.Store, name string) (status Status, err error) {
	status = Status{SchemaVersion: 1, Nodes: []NodeStatus{}, Namespace: store.Namespace}
	if status.Record, err = store.Load(ctx); err != nil {
		return status, err
	}
	if status.Cluster != "" && status.Cluster != name {
		return status, Refuse("the kubeconfig leads to the cluster %q, not %q", status.Cluster, name)
	}
	status.Cluster = name
	if status.Holder, err = store.Holder(ctx); err != nil {
		return status, fmt.Errorf("read the Lease: %w", err)
	}
	nodes, err := store.Client.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return status, fmt.Errorf("list nodes: %w", err)
	}
	for i, node := range nodes.Items {
		mark, err := state.AnyMarkOf(&nodes.Items[i])
		if err != nil {
			return status, err
		}
		if mark.Step != "" && mark.Namespace != store.Namespace {
			status.Elsewhere = mark.Namespace
		} else if mark.Step != "" {
			status.Nodes = append(status.Nodes, NodeStatus{node.Name, mark.Step, mark.Cordoned})
		}
	}
	return status, nil
}

// Abort stops the run that is at work, if one is, and undoes whatever marks are left. It gives the status before and after.
func Abort(ctx context.Context, store state.Store, name, by string) (before, after Status, err error) {
	if before, err = ReadStatus(ctx, store, name); err != nil || len(before.Nodes) == 0 && before.Phase != state.Running && before.Phase != state.Released {
		return before, before, err
	}
	var lease *state.Lease
	for err = state.ErrHeld; errors.Is(err, state.ErrHeld); {
		if err = store.AskAbort(ctx, by); err == nil {
			lease, err = store.Acquire(ctx, by, func(error) {})
		}
	}
	if err != nil {
		return before, after, err
	}
	err = undoAll(ctx, store, lease, name, by)
	if lease.Release(ctx); err != nil {
		return before, after, err
	}
	after, err = ReadStatus(ctx, store, name)
	return before, after, err
}

func undoAll(ctx context.Context, store state.Store, lease *state.Lease, name, by string) error {
	left, err := ReadStatus(ctx, store, name)
	if err != nil {
		return err
	}
	// The phase goes first: if this process is killed, a schedule must not take the rotation up again.
	if left.Phase == state.Running || left.Phase == state.Released {
		left.Phase, left.Run, left.Message = state.Aborted, by, "aborted by "+by
		if err := store.Save(ctx, left.Record); err != nil {
			return err
		}
		_ = store.Publish(ctx, state.Event{Reason: state.RotationAborted, Message: left.Message}) // the record says it too
	}
	for _, node := range left.Nodes {
		if err := lease.Hold(ctx); err != nil {
			return err
		}
		if _, err := store.Edit(ctx, by, node.Name, (*state.Node).Forget); err != nil {
			return err
		}
	}
	return nil
}

// Retry lets the next unattended run take up a rotation that halted or was aborted.
func Retry(ctx context.Context, store state.Store, name, by string) error {
	stopped := func() (state.Record, error) {
		status, err := ReadStatus(ctx, store, name)
		if err == nil && status.Phase != state.Halted && status.Phase != state.Aborted && status.Phase != state.Released {
			err = Refuse("the rotation of %s is %s, so there is nothing to retry", name, status.Phase)
		}
		return status.Record, err
	}
	if _, err := stopped(); err != nil {
		return err
	}
	lease, err := store.Acquire(ctx, by, func(error) {})
	if errors.Is(err, state.ErrHeld) {
		return Refuse("%v", err)
	} else if err != nil {
		return err
	}
	defer lease.Release(ctx)
	record, err := stopped()
	if err != nil {
		return err
	}
	record.Phase, record.Run, record.Message = state.Released, by, "released for another try by "+by
	return store.Save(ctx, record)
}
