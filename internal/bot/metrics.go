package bot

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics name no repository or person: /metrics has no login.
type metrics struct {
	registry                                    *prometheus.Registry
	webhooks, jobs, checks, proposals, requests *prometheus.CounterVec
	webhookSeconds                              prometheus.Histogram
	jobSeconds                                  *prometheus.HistogramVec
	backlog, cacheBytes                         prometheus.Gauge
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	in := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return in.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return &metrics{
		registry:       registry,
		webhooks:       counter("nextminor_webhooks_total", "Deliveries, by the status of the answer.", "code"),
		jobs:           counter("nextminor_jobs_total", "Attempts at jobs.", "kind", "outcome"),
		checks:         counter("nextminor_checks_total", "Check runs that were created.", "name", "conclusion"),
		proposals:      counter("nextminor_proposals_total", "What became of fix-up and promotion pull requests.", "kind", "outcome"),
		requests:       counter("nextminor_github_requests_total", "Requests to GitHub's API.", "code", "method"),
		webhookSeconds: in.NewHistogram(prometheus.HistogramOpts{Name: "nextminor_webhook_seconds", Help: "The time to answer a delivery."}),
		jobSeconds: in.NewHistogramVec(prometheus.HistogramOpts{
			Name: "nextminor_job_seconds", Help: "The time of an attempt at a job.", Buckets: prometheus.ExponentialBuckets(0.1, 3, 9),
		}, []string{"kind"}),
		backlog:    in.NewGauge(prometheus.GaugeOpts{Name: "nextminor_backlog", Help: "Jobs that wait or run, on all replicas."}),
		cacheBytes: in.NewGauge(prometheus.GaugeOpts{Name: "nextminor_cache_bytes", Help: "The size of this replica's disk cache."}),
	}
}

func (m *metrics) wrap(next http.RoundTripper) http.RoundTripper {
	return promhttp.InstrumentRoundTripperCounter(m.requests, next)
}
