package provider_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"

	"github.com/nextminor/nextminor/internal/kube"
	"github.com/nextminor/nextminor/internal/rotate/cluster"
	"github.com/nextminor/nextminor/internal/rotate/drain"
	"github.com/nextminor/nextminor/internal/rotate/rotatetest"
	"github.com/nextminor/nextminor/internal/testrig/kubelet"
)

// The subjects of a change.
const (
	controlPlane = "control plane"
	nodes        = "nodes"
)

var (
	errNoCapacity = errors.New("no capacity")
	errStopped    = errors.New("stopped")
)

// cloud is what stands behind every fake: a control plane's version, and a pool that it rolls with real evictions.
type cloud struct {
	*rotatetest.Pool
	t *testing.T

	mu sync.Mutex
	// server is the version that the API server claims.
	server string
	// changes are all that were begun, in order.
	changes []*change
	// While held, a roll waits after its first node. failing makes it fail there.
	held, failing, unreachable bool
}

// change is one upgrade. Only the cloud's lock guards it.
type change struct {
	subject, version string
	nodesDone        int
	over, stop       bool
	err              error
}

func (c *cloud) with(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f()
}

// last is the newest change of a subject, or nil. The caller holds the lock.
func (c *cloud) last(subject string) *change {
	for _, ch := range slices.Backward(c.changes) {
		if ch.subject == subject {
			return ch
		}
	}
	return nil
}

func (ch *change) busy() bool { return ch != nil && !ch.over }

func (c *cloud) subjects() (subjects []string) {
	c.with(func() {
		for _, ch := range c.changes {
			subjects = append(subjects, ch.subject)
		}
	})
	return subjects
}

// begin starts a change, and calls done under the lock if it succeeds. The caller holds the lock.
func (c *cloud) begin(subject, version string, build func(*kubelet.Machine), done func()) *change {
	parsed, err := kube.Parse(version)
	if err != nil {
		c.t.Errorf("the provider asked for %v", err)
	}
	if !parsed.HasPatch {
		parsed.Patch = 3
	}
	if server, _ := kube.Parse(c.server); subject == nodes && (parsed.Minor > server.Minor || c.last(controlPlane).busy()) {
		c.t.Errorf("nodes were asked for at %s before the control plane had it", version)
	}
	ch := &change{subject: subject, version: parsed.GitVersion()}
	c.changes = append(c.changes, ch)
	go func() {
		err := cluster.Sleep(c.t.Context(), 500*time.Millisecond)
		if subject == nodes && err == nil {
			err = c.roll(c.t.Context(), ch, build)
		}
		c.with(func() {
			if ch.over, ch.err = true, err; subject == controlPlane {
				c.server = ch.version
			}
			if err == nil {
				done()
			}
		})
	}()
	return ch
}

func (c *cloud) roll(ctx context.Context, ch *change, build func(*kubelet.Machine)) error {
	for _, old := range c.NodesIn(c.View.Snapshot()) {
		machine := c.NewMachine(cluster.Zone(old))
		if machine.Version = ch.version; build != nil {
			build(&machine)
		}
		if err := errors.Join(c.Kubelets.Boot(ctx, machine), c.drain(ctx, old.Name), c.Kubelets.Terminate(ctx, old.Name)); err != nil {
			return err
		}
		c.with(func() { ch.nodesDone++ })
		for held := true; held; time.Sleep(20 * time.Millisecond) {
			var failing, stop bool
			c.with(func() { held, failing, stop = c.held, c.failing, ch.stop })
			switch {
			case failing:
				return errNoCapacity
			case stop || ctx.Err() != nil:
				return errStopped
			}
		}
	}
	return nil
}

func (c *cloud) drain(ctx context.Context, node string) error {
	if _, err := c.Admin.CoreV1().Nodes().Patch(ctx, node, types.MergePatchType, []byte(`{"spec":{"unschedulable":true}}`), metav1.PatchOptions{}); err != nil {
		return err
	}
	for {
		pods, err := c.Admin.CoreV1().Pods(c.Name).List(ctx, metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector("spec.nodeName", node).String()})
		if err != nil || len(pods.Items) == 0 {
			return err
		}
		if answer, err := drain.EvictPod(ctx, c.Admin, &pods.Items[0], false); answer == drain.Failed {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// claimVersion lets the real API server seem to be upgraded.
func (c *cloud) claimVersion(w http.ResponseWriter, r *http.Request, forward http.Handler) {
	if r.URL.Path != "/version" {
		forward.ServeHTTP(w, r)
		return
	}
	c.with(func() { fmt.Fprintf(w, `{"gitVersion": %q}`, c.server) })
}

// serve answers a fake's request under the lock, or refuses it while the cloud is unreachable.
func (c *cloud) serve(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c.with(func() {
			if c.unreachable {
				http.Error(w, `{"message": "access denied"}`, http.StatusForbidden)
			} else {
				handler.ServeHTTP(w, r)
			}
		})
	})
}

func (c *cloud) await(what string, met func() bool) {
	c.t.Helper()
	c.Await(c.t, what, func(*cluster.Snapshot) (ok bool) {
		c.with(func() { ok = met() })
		return ok
	})
}
