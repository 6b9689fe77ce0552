package cluster

import (
	"cmp"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The kinds of owner that are treated apart. A pod with no controller is its own owner.
const (
	KindDeployment  = "Deployment"
	KindReplicaSet  = "ReplicaSet"
	KindStatefulSet = "StatefulSet"
	KindDaemonSet   = "DaemonSet"
	KindPod         = "Pod"
)

// Owner is the workload that a pod belongs to: the Deployment, and not its ReplicaSet.
type Owner struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// String gives "Deployment shop/web".
func (o Owner) String() string { return o.Kind + " " + o.Namespace + "/" + o.Name }

// Key names the owner within its kind.
func (o Owner) Key() Key { return Key{o.Namespace, o.Name} }

// Compare orders owners.
func (o Owner) Compare(other Owner) int {
	return cmp.Or(cmp.Compare(o.Namespace, other.Namespace), cmp.Compare(o.Name, other.Name), cmp.Compare(o.Kind, other.Kind))
}

// OwnerOf follows a pod's controller.
func (s *Snapshot) OwnerOf(pod *corev1.Pod) Owner {
	ref := metav1.GetControllerOfNoCopy(pod)
	if ref == nil {
		return Owner{KindPod, pod.Namespace, pod.Name}
	}
	if set := s.replicaSets[Key{pod.Namespace, ref.Name}]; set != nil && ref.Kind == KindReplicaSet {
		ref = cmp.Or(metav1.GetControllerOfNoCopy(set), ref)
	}
	return Owner{ref.Kind, pod.Namespace, ref.Name}
}

// PodsOf lists an owner's pods, in no order.
func (s *Snapshot) PodsOf(owner Owner) []*corev1.Pod {
	if s.ofOwner == nil {
		s.ofOwner = map[Owner][]*corev1.Pod{}
		for _, pod := range s.Pods {
			o := s.OwnerOf(pod)
			s.ofOwner[o] = append(s.ofOwner[o], pod)
		}
	}
	return s.ofOwner[owner]
}

// ReadyOf counts an owner's ready pods.
func (s *Snapshot) ReadyOf(owner Owner) (ready int) {
	for _, pod := range s.PodsOf(owner) {
		if s.Ready(pod) {
			ready++
		}
	}
	return ready
}

// Desired is the number of replicas that an owner asks for, which is 0 once it
// is deleted. It is not known for a kind that this package does not read.
func (s *Snapshot) Desired(owner Owner) (replicas int, known bool) {
	count := new(int32(0))
	switch key := owner.Key(); {
	case owner.Kind == KindDeployment && s.Deployments[key] != nil:
		count = s.Deployments[key].Spec.Replicas
	case owner.Kind == KindStatefulSet && s.StatefulSets[key] != nil:
		count = s.StatefulSets[key].Spec.Replicas
	case owner.Kind == KindReplicaSet && s.replicaSets[key] != nil:
		count = s.replicaSets[key].Spec.Replicas
	case owner.Kind != KindDeployment && owner.Kind != KindStatefulSet && owner.Kind != KindReplicaSet:
		return 0, false
	case len(s.PodsOf(owner)) > 0: // a custom kind of the same name, or pods that outlive their owner
		return 0, false
	}
	if count == nil {
		return 1, true
	}
	return int(*count), true
}

// WhyShort gives the likeliest reason for which an owner lacks ready pods, or "".
func (s *Snapshot) WhyShort(owner Owner) string {
	if d := s.Deployments[owner.Key()]; d != nil && owner.Kind == KindDeployment {
		for _, c := range d.Status.Conditions {
			if c.Type == appsv1.DeploymentReplicaFailure && c.Status == corev1.ConditionTrue {
				return "ReplicaFailure: " + c.Message
			}
		}
	}
	pods := slices.Clone(s.PodsOf(owner))
	sortByKey(pods)
	var why string
	for _, pod := range pods {
		message, stuck := Unschedulable(pod)
		switch {
		case stuck:
			return fmt.Sprintf("pod %s cannot be scheduled: %s", pod.Name, message)
		case pod.DeletionTimestamp != nil && len(pod.Finalizers) > 0:
			why = cmp.Or(why, fmt.Sprintf("pod %s is held by the finalizer %s", pod.Name, pod.Finalizers[0]))
		case s.Ready(pod), pod.Spec.NodeName == "", Ended(pod):
		case s.nodes[pod.Spec.NodeName] == nil:
			why = cmp.Or(why, fmt.Sprintf("pod %s is on node %s, which is gone", pod.Name, pod.Spec.NodeName))
		case pod.DeletionTimestamp == nil:
			why = fmt.Sprintf("pod %s is not Ready on node %s", pod.Name, pod.Spec.NodeName)
		}
	}
	return why
}
