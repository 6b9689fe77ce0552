package cluster

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/pager"
)

// Key names an object of a namespace.
type Key struct{ Namespace, Name string }

// KeyOf is the key of an object.
func KeyOf(o metav1.Object) Key { return Key{o.GetNamespace(), o.GetName()} }

// String gives "namespace/name".
func (k Key) String() string { return k.Namespace + "/" + k.Name }

// Snapshot is the cluster at one time. It builds indexes on first use, so only one goroutine may use it.
type Snapshot struct {
	Time time.Time
	// Nodes are in the order of their names.
	Nodes        []*corev1.Node
	Pods         []*corev1.Pod
	Budgets      []*policyv1.PodDisruptionBudget
	DaemonSets   []*appsv1.DaemonSet
	Deployments  map[Key]*appsv1.Deployment
	StatefulSets map[Key]*appsv1.StatefulSet
	Services     []*corev1.Service

	replicaSets map[Key]*appsv1.ReplicaSet
	claims      map[Key]*corev1.PersistentVolumeClaim
	volumes     map[string]*corev1.PersistentVolume
	leases      map[string]*coordinationv1.Lease
	nodes       map[string]*corev1.Node
	onNode      map[string][]*corev1.Pod
	ofOwner     map[Owner][]*corev1.Pod
	byLabel     map[label][]*corev1.Pod
	budgetsOf   map[*corev1.Pod][]*policyv1.PodDisruptionBudget
}

// Resource is one of the lists that a Snapshot holds.
type Resource struct {
	Group, Name string
	// Namespace is "" for all.
	Namespace string
	example   runtime.Object
}

// Resources lists all that a Snapshot holds.
func Resources() []Resource {
	return []Resource{
		{"", "nodes", "", &corev1.Node{}},
		{"", "pods", "", &corev1.Pod{}},
		{"", "services", "", &corev1.Service{}},
		{"", "persistentvolumeclaims", "", &corev1.PersistentVolumeClaim{}},
		{"", "persistentvolumes", "", &corev1.PersistentVolume{}},
		{appsv1.GroupName, "deployments", "", &appsv1.Deployment{}},
		{appsv1.GroupName, "replicasets", "", &appsv1.ReplicaSet{}},
		{appsv1.GroupName, "statefulsets", "", &appsv1.StatefulSet{}},
		{appsv1.GroupName, "daemonsets", "", &appsv1.DaemonSet{}},
		{policyv1.GroupName, "poddisruptionbudgets", "", &policyv1.PodDisruptionBudget{}},
		{coordinationv1.GroupName, "leases", corev1.NamespaceNodeLease, &coordinationv1.Lease{}},
	}
}

func (r Resource) listWatch(client kubernetes.Interface) *cache.ListWatch {
	group := map[string]rest.Interface{
		"":                       client.CoreV1().RESTClient(),
		appsv1.GroupName:         client.AppsV1().RESTClient(),
		policyv1.GroupName:       client.PolicyV1().RESTClient(),
		coordinationv1.GroupName: client.CoordinationV1().RESTClient(),
	}[r.Group]
	return cache.NewListWatchFromClient(group, r.Name, r.Namespace, fields.Everything())
}

// Read lists each resource once, in pages.
func Read(ctx context.Context, client kubernetes.Interface) (*Snapshot, error) {
	resources := Resources()
	lists := make([][]runtime.Object, len(resources))
	group, ctx := errgroup.WithContext(ctx)
	for i, r := range resources {
		group.Go(func() error {
			err := pager.New(r.listWatch(client).ListWithContext).EachListItem(ctx, metav1.ListOptions{}, func(o runtime.Object) error {
				lists[i] = append(lists[i], slim(o))
				return nil
			})
			if err != nil {
				return fmt.Errorf("list %s: %w", r.Name, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return NewSnapshot(time.Now(), slices.Concat(lists...)...), nil
}

// slim drops the largest part of an object, which nothing here reads.
func slim(o runtime.Object) runtime.Object {
	if meta, ok := o.(metav1.Object); ok {
		meta.SetManagedFields(nil)
	}
	return o
}

// NewSnapshot holds the objects, which the caller must not change.
func NewSnapshot(now time.Time, objects ...runtime.Object) *Snapshot {
	s := &Snapshot{
		Time: now, Deployments: map[Key]*appsv1.Deployment{}, StatefulSets: map[Key]*appsv1.StatefulSet{},
		replicaSets: map[Key]*appsv1.ReplicaSet{}, claims: map[Key]*corev1.PersistentVolumeClaim{}, volumes: map[string]*corev1.PersistentVolume{},
		leases: map[string]*coordinationv1.Lease{}, nodes: map[string]*corev1.Node{}, onNode: map[string][]*corev1.Pod{},
	}
	for _, object := range objects {
		s.add(object)
	}
	sortByKey(s.Nodes)
	sortByKey(s.Budgets)
	sortByKey(s.DaemonSets)
	sortByKey(s.Services)
	return s
}

func (s *Snapshot) add(object runtime.Object) {
	switch o := object.(type) {
	case *corev1.Node:
		s.Nodes, s.nodes[o.Name] = append(s.Nodes, o), o
	case *corev1.Pod:
		s.Pods, s.onNode[o.Spec.NodeName] = append(s.Pods, o), append(s.onNode[o.Spec.NodeName], o)
	case *corev1.Service:
		s.Services = append(s.Services, o)
	case *corev1.PersistentVolumeClaim:
		s.claims[KeyOf(o)] = o
	case *corev1.PersistentVolume:
		s.volumes[o.Name] = o
	case *appsv1.Deployment:
		s.Deployments[KeyOf(o)] = o
	case *appsv1.ReplicaSet:
		s.replicaSets[KeyOf(o)] = o
	case *appsv1.StatefulSet:
		s.StatefulSets[KeyOf(o)] = o
	case *appsv1.DaemonSet:
		s.DaemonSets = append(s.DaemonSets, o)
	case *policyv1.PodDisruptionBudget:
		s.Budgets = append(s.Budgets, o)
	case *coordinationv1.Lease:
		s.leases[o.Name] = o
	}
}

func sortByKey[T metav1.Object](objects []T) {
	slices.SortFunc(objects, func(a, b T) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
}

// Node is nil if there is none of that name.
func (s *Snapshot) Node(name string) *corev1.Node { return s.nodes[name] }

// PodsOn lists the pods that are bound to a node, in order, also if that is gone.
func (s *Snapshot) PodsOn(node string) []*corev1.Pod {
	sortByKey(s.onNode[node])
	return s.onNode[node]
}
