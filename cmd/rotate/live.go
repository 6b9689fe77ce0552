package main

import (
	"context"
	"fmt"

	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/evidence"
	"github.com/nextminor/nextminor/internal/live"
	"github.com/nextminor/nextminor/internal/report"
	"github.com/nextminor/nextminor/internal/rotate"
	"github.com/nextminor/nextminor/internal/rotate/provider/eks"
	"github.com/nextminor/nextminor/internal/rotate/source"
)

// liveFindings reads what the cluster's next minor breaks in it. What EKS does not tell is a finding, and the report is still made.
func (g *globals) liveFindings(ctx context.Context, job rotate.Job, src *source.Source) ([]evidence.Finding, error) {
	way, err := g.restConfig(g.workload)
	if err != nil {
		return nil, err
	}
	cluster, err := live.Read(ctx, way)
	if err != nil {
		return nil, err
	}
	if provider, onEKS := job.Providers[config.ProviderEKS].(*eks.Provider); onEKS {
		if cluster.Insights, err = provider.Insights(ctx); err != nil {
			fmt.Fprintln(g.Stderr, report.Printable("EKS's insights were not read: "+err.Error()))
			cluster.Gaps = append(cluster.Gaps, live.Gap{Part: live.Insights, What: "EKS's insights", Why: "eks:ListInsights or eks:DescribeInsight failed"})
		}
	}
	return src.Live(ctx, cluster)
}
