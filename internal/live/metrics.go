package live

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/nextminor/nextminor/internal/kube"
)

// Request is a deprecated API that somebody has called since the API server that answered was started.
type Request struct {
	APIVersion, Resource string
	// Removed is zero if no removal is planned.
	Removed kube.Minor
	// OnlyVersion is set if the resource has no other version, so that whatever lists everything calls it, as we do.
	OnlyVersion bool
}

const deprecatedRequests = "apiserver_requested_deprecated_apis"

func (r *reader) readRequests(ctx context.Context, served []resource) {
	data, err := r.discovery.RESTClient().Get().AbsPath("/metrics").SetHeader("Accept", "text/plain").DoRaw(ctx)
	if err != nil {
		r.miss(Metrics, "/metrics", err)
		return
	}
	var lines []byte
	for line := range bytes.Lines(data) { // the rest is megabytes
		if bytes.HasPrefix(line, []byte(deprecatedRequests+"{")) {
			lines = append(lines, line...)
		}
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(lines))
	if err != nil {
		r.miss(Metrics, "/metrics", err)
	}
	if r.Version.Minor < 19 {
		r.Gaps = append(r.Gaps, Gap{Metrics, deprecatedRequests, "Kubernetes has it only from 1.19"})
	}
	for _, metric := range families[deprecatedRequests].GetMetric() {
		labels := map[string]string{}
		for _, label := range metric.GetLabel() {
			labels[label.GetName()] = label.GetValue()
		}
		removed, _ := kube.Parse(labels["removed_release"]) // it may be empty
		request := Request{APIVersion: kube.APIVersion(labels["group"], labels["version"]), Resource: labels["resource"], Removed: removed.Minor}
		request.OnlyVersion = slices.ContainsFunc(served, func(s resource) bool { return s.APIVersion == request.APIVersion && s.name == request.Resource })
		if !slices.Contains(r.Requests, request) { // each subresource has a line
			r.Requests = append(r.Requests, request)
		}
	}
	slices.SortFunc(r.Requests, func(a, b Request) int { return strings.Compare(a.APIVersion+a.Resource, b.APIVersion+b.Resource) })
}
