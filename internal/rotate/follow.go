package rotate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/rotate/cluster"
	"github.com/nextminor/nextminor/internal/rotate/preflight"
	"github.com/nextminor/nextminor/internal/rotate/provider"
	"github.com/nextminor/nextminor/internal/rotate/state"
)

// maxBaseline keeps the record well inside a ConfigMap. A run that is not killed holds all owners.
const maxBaseline = 4000

func (r *run) controlPlane(ctx context.Context) error {
	wanted, by := r.Target.Version, r.Target.ControlPlaneProvider()
	var upgrade provider.Upgrade
	verb := "waiting for something else to bring"
	if by != "" {
		upgrade, verb = r.Providers[by].ControlPlane(wanted), "bringing"
	}
	if err := r.announce(ctx, state.WaveStarted, "%s the control plane from %s to %s", verb, r.in.Server, wanted); err != nil {
		return err
	}
	var asked time.Time
	err := r.drive(ctx, upgrade, r.Target.Settings.Timeouts.ControlPlane, func(*cluster.Snapshot) (cluster.Pending, error) {
		if time.Since(asked) >= min(r.poll(), 5*time.Second) && r.in.ControlPlaneBehind() {
			asked = time.Now()
			ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
			defer cancel()
			if version, err := cluster.Version(ctx, r.Client); err == nil { // it may be away while it is upgraded
				r.in.Server = version
			}
		}
		if r.in.ControlPlaneBehind() {
			return cluster.Pending(fmt.Sprintf("the API server was last seen at %s, not %s", r.in.Server, wanted)), nil
		}
		return "", nil
	})
	if err == nil {
		err = r.smokeTest(ctx, "")
	}
	if err != nil {
		return fmt.Errorf("the control plane: %w", err)
	}
	return r.announce(ctx, state.WaveValidated, "the control plane runs %s", r.in.Server)
}

// follow has the provider roll a pool, or leaves that to another tool, and watches the workloads meanwhile. It marks no node.
func (r *run) follow(ctx context.Context, pool preflight.Pool) error {
	if err := r.followPool(ctx, pool); err != nil {
		return fmt.Errorf("pool %s: %w", pool.Name, err)
	}
	return r.announce(ctx, state.WaveValidated, "pool %s is validated", pool.Name)
}

func (r *run) followPool(ctx context.Context, pool preflight.Pool) error {
	s, record, timeouts := r.view.Snapshot(), &r.in.Record, r.Target.Settings.Timeouts
	var counts []cluster.Count
	for _, node := range pool.Stale {
		counts = append(counts, r.policy.Baseline(s, node.Name, false)...)
	}
	baseline := record.Baseline.Merge(counts...)
	record.Baseline = baseline[:min(len(baseline), maxBaseline)]
	var upgrade provider.Upgrade
	verb := "waiting for something else to bring"
	if pool.Strategy == config.Managed {
		upgrade, verb = r.Providers[pool.Provider].Pool(pool.Declared), string(pool.Provider)+" is to bring"
	}
	if err := r.announce(ctx, state.WaveStarted, "%s pool %s to %s", verb, pool.Name, pool.To); err != nil {
		return err
	}
	if upgrade != nil && r.in.Forecasts[pool.Name].Busy == "" {
		if err := r.preDrain(ctx, pool, names(pool.Stale)); err != nil {
			return err
		}
	}
	recovery := cluster.Recovery{Patience: timeouts.Validate, Unschedulable: timeouts.Unschedulable + timeouts.Node} // its new nodes may still boot
	left := pool.Outdated
	err := r.drive(ctx, upgrade, timeouts.Managed, func(s *cluster.Snapshot) (cluster.Pending, error) {
		_, pool, err := r.look(s, pool)
		if err != nil {
			return "", err
		}
		short, err := recovery.Look(s, baseline)
		if err == nil && short == "" && pool.Outdated < left && pool.Outdated > 0 { // one of its waves is over
			left, record.Pools = pool.Outdated, setPool(record.Pools, pool)
			if err = r.smokeTest(ctx, pool.Name); err == nil {
				err = r.announce(ctx, state.WaveValidated, "pool %s has %d outdated nodes left, and its workloads are well", pool.Name, left)
			}
		}
		if err != nil || pool.Outdated == 0 || pool.Strategy == config.Managed && pool.Provider != config.ProviderCommand {
			return "", err // a cloud says itself when it is done
		}
		return cluster.Pending(fmt.Sprintf("%d nodes are outdated, such as %s", pool.Outdated, pool.Stale[0].Name)), nil
	})
	if err != nil {
		return err
	}
	if upgrade != nil {
		if r.in.Forecasts[pool.Name], err = upgrade.Describe(ctx); err != nil {
			return err
		}
	}
	if err := r.awaitHealth(ctx, pool, nil, baseline); err != nil {
		return err
	}
	_, pool, err = r.look(r.view.Snapshot(), pool)
	record.Pools = setPool(record.Pools, pool)
	return errors.Join(err, r.smokeTest(ctx, pool.Name))
}
