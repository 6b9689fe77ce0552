package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/nextminor/nextminor/internal/cli"
	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/project"
	"github.com/nextminor/nextminor/internal/rotate"
	"github.com/nextminor/nextminor/internal/rotate/output"
	"github.com/nextminor/nextminor/internal/rotate/state"
	"github.com/nextminor/nextminor/internal/rotate/target"
)

// control makes a command that needs the cluster alone, so that it works on a machine with no checkout.
func (g *globals) control(c *cobra.Command, run func(context.Context, state.Store) error) *cobra.Command {
	namespace := c.Flags().String("namespace", "", "the `NAMESPACE` of the state (default: the config's, else "+target.DefaultNamespace+")")
	c.RunE = func(c *cobra.Command, args []string) (err error) {
		store := state.Store{Namespace: *namespace}
		if store.Namespace == "" {
			if store.Namespace, err = g.configuredNamespace(args); err != nil {
				return err
			}
		}
		if store.Client, err = g.client(); err != nil {
			return err
		}
		return run(c.Context(), store)
	}
	return c
}

func (g *globals) configuredNamespace(args []string) (string, error) {
	p, err := project.Open(g.options, args, nil)
	if err != nil {
		return "", err
	}
	defer p.Close()
	in, err := p.Input()
	if err != nil {
		return "", fmt.Errorf("%w\n--namespace does without the config", err)
	}
	var entry config.Cluster
	for _, c := range in.Config.Clusters {
		if c.Name == g.cluster {
			entry = c
		}
	}
	return cmp.Or(entry.Rotation.Namespace, target.DefaultNamespace), nil
}

func newStatus(g *globals) *cobra.Command {
	c := g.command("status", "Show where a rotation stands", "Show where the latest rotation stands. It needs only the cluster, and exits 0 whatever the phase.")
	chosen := outputFlag(c, output.Text, output.JSON)
	return g.control(c, func(ctx context.Context, store state.Store) error {
		format, err := chosen()
		if err != nil {
			return err
		}
		status, err := rotate.ReadStatus(ctx, store, g.cluster)
		if err != nil {
			return g.outcome(err)
		}
		return cli.Failed(output.Status(g.Stdout, format, status))
	})
}

func newAbort(g *globals) *cobra.Command {
	c := g.command("abort", "Stop a rotation, and undo its cordons and taints",
		"Stop the run that is at work, wherever it is, and undo the rotation's own cordons and taints.\nNodes that are already rotated stay so. It needs only the cluster.")
	return g.control(c, func(ctx context.Context, store state.Store) error {
		before, after, err := rotate.Abort(ctx, store, g.cluster, g.name())
		if err != nil {
			return g.outcome(err)
		}
		return cli.Failed(output.Aborted(g.Stdout, before, after))
	})
}

func newRetry(g *globals) *cobra.Command {
	c := g.command("retry", "Let the next unattended run go on with a rotation that stopped",
		"An unattended run leaves a rotation alone that halted or was aborted. This lets the next one take it up.")
	return g.control(c, func(ctx context.Context, store state.Store) error {
		if err := rotate.Retry(ctx, store, g.cluster, g.name()); err != nil {
			return g.outcome(err)
		}
		_, err := fmt.Fprintf(g.Stdout, "The next run goes on with the rotation of %s.\n", g.cluster)
		return cli.Failed(err)
	})
}
