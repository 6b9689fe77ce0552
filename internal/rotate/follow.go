package rotate

import (
	"context"
	"errors"
	"fmt"

	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/rotate/cluster"
	"github.com/nextminor/nextminor/internal/rotate/preflight"
	"github.com/nextminor/nextminor/internal/rotate/provider"
	"github.com/nextminor/nextminor/internal/rotate/state"
)

// maxBaseline keeps the record well inside a ConfigMap. A run that is not killed holds all owners.
const maxBaseline = 4000

// follow has the provider roll a pool, or leaves that to another tool, and watches the workloads meanwhile. It marks no node.
func (r *run) follow(ctx context.Context, pool preflight.Pool) error {
	if err := r.followPool(ctx, pool); err != nil {
		return fmt.Errorf("pool %s: %w", pool.Name, err)
	}
	return r.announce(ctx, state.WaveValidated, "pool %s is validated", pool.Name)
}

// ready puts a managed pool through preflight again, since the plan may be hours old and a provider may not be stopped.
func (r *run) ready(ctx context.Context, pool preflight.Pool, upgrade provider.Upgrade) (err error) {
	if r.in.Forecasts[pool.Name], err = upgrade.Describe(ctx); err != nil || r.in.Forecasts[pool.Name].Busy != "" || r.resumed {
		return err
	}
	err = r.view.Await(ctx, r.Target.Settings.Timeouts.Validate, func(s *cluster.Snapshot) (cluster.Pending, error) {
		in, now, err := r.look(s, pool)
		pool = now
		if blockers := preflight.Recheck(in, pool, in.Waves(pool, true)...); len(blockers) > 0 {
			return cluster.Pending(blockers[0].Message), err
		}
		return "", err
	})
	if err != nil {
		return err
	}
	return r.preDrain(ctx, pool, names(pool.Stale))
}

func (r *run) followPool(ctx context.Context, pool preflight.Pool) error {
	var upgrade provider.Upgrade
	verb := "waiting for something else to bring"
	if pool.Strategy == config.Managed {
		upgrade, verb = r.Providers[pool.Provider].Pool(pool.Declared), string(pool.Provider)+" is to bring"
		if err := r.ready(ctx, pool, upgrade); err != nil {
			return err
		}
	}
	s, record, timeouts := r.view.Snapshot(), &r.in.Record, r.Target.Settings.Timeouts
	var counts []cluster.Count
	for _, node := range pool.Stale {
		counts = append(counts, r.policy.Baseline(s, node.Name, false)...)
	}
	baseline := record.Baseline.Merge(counts...)
	record.Baseline = baseline[:min(len(baseline), maxBaseline)]
	if err := r.announce(ctx, state.WaveStarted, "%s pool %s to %s", verb, pool.Name, pool.To); err != nil {
		return err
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
