package eks

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/nextminor/nextminor/internal/kube"
	"github.com/nextminor/nextminor/internal/rotate/provider"
)

// controlPlaneAddresses: see https://docs.aws.amazon.com/eks/latest/userguide/update-cluster.html.
const controlPlaneAddresses = 5

type controlPlane struct {
	updates
	version kube.Version
}

func (c *controlPlane) read(ctx context.Context) (*types.Cluster, provider.Progress, error) {
	out, err := c.eks.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &c.cluster})
	if err != nil {
		return nil, provider.Progress{}, err
	}
	if out.Cluster == nil || out.Cluster.ResourcesVpcConfig == nil {
		return nil, provider.Progress{}, fmt.Errorf("EKS does not describe the cluster %s", c.cluster)
	}
	running, err := kube.Parse(aws.ToString(out.Cluster.Version))
	if err != nil {
		return nil, provider.Progress{}, fmt.Errorf("the EKS cluster %s: %w", c.cluster, err)
	}
	progress, err := c.progress(ctx, string(out.Cluster.Status), running.Minor < c.version.Minor)
	return out.Cluster, progress, err
}

func (c *controlPlane) Progress(ctx context.Context) (provider.Progress, error) {
	_, progress, err := c.read(ctx)
	return progress, err
}

func (c *controlPlane) Describe(ctx context.Context) (f provider.Forecast, err error) {
	var cluster *types.Cluster
	if cluster, f.Progress, err = c.read(ctx); err != nil {
		return f, err
	}
	if c.version.HasPatch {
		f.Blockers = append(f.Blockers, fmt.Sprintf("EKS picks the patch itself; declare %s, not %s", c.version.Minor, c.version))
	}
	if !f.Behind {
		return f, nil
	}
	subnets, err := c.network(ctx, cluster.ResourcesVpcConfig.SubnetIds)
	subnets.Need, subnets.Why = controlPlaneAddresses, "for the new API servers"
	f.Subnets = append(f.Subnets, subnets.Subnet)
	return f, err
}

func (c *controlPlane) Start(ctx context.Context) error {
	if _, progress, err := c.read(ctx); err != nil || progress.Busy != "" || !progress.Behind {
		return err
	}
	out, err := c.eks.UpdateClusterVersion(ctx, &eks.UpdateClusterVersionInput{Name: &c.cluster, Version: aws.String(c.version.Minor.String())})
	if err == nil && out.Update != nil {
		c.started = out.Update.Id
	}
	return unlessInUse(err)
}
