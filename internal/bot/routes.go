package bot

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/nextminor/nextminor/internal/github"
)

func (b *Bot) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /webhook", func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		status, text := b.webhook(r)
		b.metrics.webhooks.WithLabelValues(strconv.Itoa(status)).Inc()
		b.metrics.webhookSeconds.Observe(time.Since(start).Seconds())
		answer(w, status, text)
	})
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { answer(w, http.StatusOK, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		// GitHub is left out: during an outage, deliveries that still come must be stored.
		if b.stopping.Load() || b.measureBacklog(r.Context()) != nil {
			answer(w, http.StatusServiceUnavailable, "stopping, or the job database does not answer")
			return
		}
		answer(w, http.StatusOK, "ok")
	})
	exposition := promhttp.HandlerFor(b.metrics.registry, promhttp.HandlerOpts{})
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		_ = b.measureBacklog(r.Context()) // /readyz reports that
		exposition.ServeHTTP(w, r)
	})
	return mux
}

func answer(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write([]byte(text + "\n")) // the sender has gone
}

func (b *Bot) measureBacklog(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	backlog, err := b.queue.Backlog(ctx)
	if err == nil {
		b.metrics.backlog.Set(float64(backlog))
	}
	return err
}

// webhook accepts a delivery only once its jobs are stored. A repeat needs no memory: its jobs find nothing to do.
func (b *Bot) webhook(r *http.Request) (status int, text string) {
	event, err := github.ReadDelivery(r, b.WebhookSecret)
	delivery := r.Header.Get("X-GitHub-Delivery")
	log := b.log.With("delivery", delivery[:min(len(delivery), 64)])
	switch {
	case errors.Is(err, github.ErrUnknownEvent):
		return http.StatusOK, "ignored"
	case errors.Is(err, github.ErrSignature):
		status = http.StatusUnauthorized
	case errors.Is(err, github.ErrTooLarge):
		status = http.StatusRequestEntityTooLarge
	case err != nil:
		status = http.StatusBadRequest
	}
	if err != nil {
		log.Warn("a delivery was refused", "error", err)
		return status, http.StatusText(status)
	}
	tasks := b.tasksOf(event)
	if len(tasks) == 0 {
		return http.StatusOK, "ignored"
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), 9*time.Second)
	defer cancel()
	if err := b.queue.Add(ctx, tasks...); err != nil {
		log.Error("a delivery was not stored", "error", err)
		return http.StatusServiceUnavailable, "not stored"
	}
	log.Info("accepted", "event", event.Name, "action", event.Action, "repo", event.Repository)
	return http.StatusAccepted, "accepted"
}
