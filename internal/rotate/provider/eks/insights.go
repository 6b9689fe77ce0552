package eks

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/nextminor/nextminor/internal/kube"
	"github.com/nextminor/nextminor/internal/live"
)

// Insights reads EKS's own checks of the cluster. Only those that do not pass are asked for in detail.
func (p *Provider) Insights(ctx context.Context) ([]live.Insight, error) {
	insights := []live.Insight{}
	for pages := eks.NewListInsightsPaginator(p.eks, &eks.ListInsightsInput{ClusterName: &p.cluster}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, summary := range page.Insights {
			if summary.InsightStatus != nil && summary.InsightStatus.Status == types.InsightStatusValuePassing {
				continue
			}
			described, err := p.eks.DescribeInsight(ctx, &eks.DescribeInsightInput{ClusterName: &p.cluster, Id: summary.Id})
			if err != nil {
				return nil, err
			}
			if described.Insight != nil {
				insights = append(insights, insightOf(*described.Insight))
			}
		}
	}
	return insights, nil
}

func insightOf(from types.Insight) live.Insight {
	minor := func(text *string) kube.Minor {
		version, _ := kube.Parse(aws.ToString(text)) // some have none
		return version.Minor
	}
	insight := live.Insight{
		Name: aws.ToString(from.Name), Category: string(from.Category), Minor: minor(from.KubernetesVersion),
		Status: string(types.InsightStatusValueUnknown), Recommendation: aws.ToString(from.Recommendation), Detailed: true,
	}
	if from.InsightStatus != nil {
		insight.Status, insight.Reason = string(from.InsightStatus.Status), aws.ToString(from.InsightStatus.Reason)
	}
	if from.CategorySpecificSummary == nil {
		return insight
	}
	for _, detail := range from.CategorySpecificSummary.DeprecationDetails {
		usage := live.Usage{Path: aws.ToString(detail.Usage), ReplacedWith: aws.ToString(detail.ReplacedWith), Removed: minor(detail.StopServingVersion)}
		for _, client := range detail.ClientStats {
			usage.Callers = append(usage.Callers, live.Caller{Agent: aws.ToString(client.UserAgent), LastSeen: aws.ToTime(client.LastRequestTime).UTC()})
		}
		insight.Usages = append(insight.Usages, usage)
	}
	return insight
}
