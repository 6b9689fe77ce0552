package rotatetest

import (
	"context"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"

	"github.com/nextminor/nextminor/internal/rotate/cluster"
)

// Extremes are the worst that a pool has been since a Monitor began.
type Extremes struct {
	// Down is the most nodes at once that had been Ready, and were cordoned or not Ready. Nodes is the most in all.
	Down, Nodes int
	// LeastReady is the fewest ready pods of each app, and Created how many new pods it has had.
	LeastReady, Created map[string]int
}

// Monitor sees every change to a pool's nodes and pods, through watches of its own.
type Monitor struct {
	mu       sync.Mutex
	extremes Extremes
	down     map[string]bool
	ready    map[string]map[types.UID]bool
}

// Monitor starts from the pool as it is now.
func (p *Pool) Monitor() *Monitor {
	p.T.Helper()
	m := &Monitor{extremes: Extremes{LeastReady: map[string]int{}, Created: map[string]int{}}, down: map[string]bool{}, ready: map[string]map[types.UID]bool{}}
	ctx, nodeAPI, podAPI := p.T.Context(), p.Admin.CoreV1().Nodes(), p.Admin.CoreV1().Pods(p.Name)
	nodes, err := nodeAPI.List(ctx, metav1.ListOptions{LabelSelector: "pool=" + p.Name})
	must(p.T, err)
	pods, err := podAPI.List(ctx, metav1.ListOptions{})
	must(p.T, err)
	for i := range nodes.Items {
		m.see(watch.Modified, &nodes.Items[i])
	}
	for i := range pods.Items {
		m.see(watch.Modified, &pods.Items[i])
	}
	for app, ready := range m.ready {
		m.extremes.LeastReady[app] = len(ready)
	}
	for _, source := range []struct {
		version string
		watch   cache.WatchFuncWithContext
	}{
		{pods.ResourceVersion, podAPI.Watch},
		{nodes.ResourceVersion, func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.LabelSelector = "pool=" + p.Name
			return nodeAPI.Watch(ctx, options)
		}},
	} {
		watcher, err := watchtools.NewRetryWatcherWithContext(ctx, source.version, &cache.ListWatch{WatchFuncWithContext: source.watch})
		must(p.T, err)
		go func() {
			for event := range watcher.ResultChan() {
				m.see(event.Type, event.Object)
			}
		}()
	}
	return m
}

func (m *Monitor) see(change watch.EventType, object runtime.Object) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch o := object.(type) {
	case *corev1.Node:
		m.seeNode(change, o)
	case *corev1.Pod:
		app := o.Labels["app"]
		if m.ready[app] == nil {
			m.ready[app] = map[types.UID]bool{}
		}
		if change == watch.Added {
			m.extremes.Created[app]++
		}
		delete(m.ready[app], o.UID)
		if change != watch.Deleted && o.DeletionTimestamp == nil && slices.ContainsFunc(o.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		}) {
			m.ready[app][o.UID] = true
		}
		m.extremes.LeastReady[app] = min(m.extremes.LeastReady[app], len(m.ready[app]))
	}
}

func (m *Monitor) seeNode(change watch.EventType, node *corev1.Node) {
	if _, known := m.down[node.Name]; known || cluster.NodeReady(node) { // one that is still joining is not down
		m.down[node.Name] = node.Spec.Unschedulable || !cluster.NodeReady(node)
	}
	if change == watch.Deleted {
		delete(m.down, node.Name)
	}
	down := 0
	for _, isDown := range m.down {
		if isDown {
			down++
		}
	}
	m.extremes.Down, m.extremes.Nodes = max(m.extremes.Down, down), max(m.extremes.Nodes, len(m.down))
}

// Extremes gives what was seen so far.
func (m *Monitor) Extremes() Extremes {
	m.mu.Lock()
	defer m.mu.Unlock()
	e := m.extremes
	e.LeastReady, e.Created = maps.Clone(e.LeastReady), maps.Clone(e.Created)
	return e
}
