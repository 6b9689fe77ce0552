package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/nextminor/nextminor/internal/cli"
	"github.com/nextminor/nextminor/internal/live"
	"github.com/nextminor/nextminor/internal/tree"
)

// liveFlags say what to read beside the repository.
type liveFlags struct {
	live                bool
	kubeconfig, context string
	insights            []string
}

func (f *liveFlags) register(c *cobra.Command) {
	flags := c.Flags()
	flags.BoolVar(&f.live, "live", false, "also read a running cluster: its Helm releases, applied objects, API calls and add-ons")
	flags.StringVar(&f.kubeconfig, "kubeconfig", "", "for --live, use this `FILE` (default: as kubectl)")
	flags.StringVar(&f.context, "context", "", "for --live, use the context of this `NAME`")
	flags.StringArrayVar(&f.insights, "insights", nil, "also read EKS upgrade insights that were saved to `FILE` (may be repeated)")
}

// read gives nil if nothing was asked for.
func (f *liveFlags) read(ctx context.Context, c *cobra.Command, getenv func(string) string) (*live.Cluster, error) {
	if !f.live && (c.Flags().Changed("kubeconfig") || c.Flags().Changed("context")) {
		return nil, errors.New("--kubeconfig and --context need --live: no cluster is read unless you ask")
	}
	if !f.live && len(f.insights) == 0 {
		return nil, nil
	}
	saved := &live.Cluster{}
	for _, name := range f.insights {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, fmt.Errorf("--insights %s: %w", name, tree.Cause(err))
		}
		insights, err := live.ParseInsights(name, data)
		if err != nil && len(insights) == 0 {
			return nil, fmt.Errorf("--insights %w", err)
		} else if err != nil {
			saved.Gaps = append(saved.Gaps, live.Gap{Part: live.Insights, What: err.Error(), Why: "part of the file cannot be read"})
		}
		saved.Insights = append(append([]live.Insight{}, saved.Insights...), insights...)
	}
	if !f.live {
		return saved, nil
	}
	config, name, err := live.Config(f.kubeconfig, f.context, getenv)
	if err != nil {
		return nil, fmt.Errorf("--live: %w", err)
	}
	cluster, err := live.Read(ctx, config)
	if err != nil {
		return nil, cli.Failed(fmt.Errorf("--live: %w", err))
	}
	cluster.Context, cluster.Insights, cluster.Gaps = name, saved.Insights, append(cluster.Gaps, saved.Gaps...)
	return cluster, nil
}
