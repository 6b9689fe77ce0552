package cluster

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Ended reports whether a pod's containers have stopped for good.
func Ended(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// Ready reports whether a pod serves. Its own condition is not enough: that outlives its node.
func (s *Snapshot) Ready(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && NodeReady(s.nodes[pod.Spec.NodeName]) &&
		slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		})
}

// Unschedulable gives the scheduler's words if it found no node for a pod.
func Unschedulable(pod *corev1.Pod) (string, bool) {
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Reason == corev1.PodReasonUnschedulable && pod.Spec.NodeName == "" && pod.DeletionTimestamp == nil {
			return c.Message, true
		}
	}
	return "", false
}

// Claims lists the bound claims of a pod.
func (s *Snapshot) Claims(pod *corev1.Pod) (claims []*corev1.PersistentVolumeClaim) {
	for _, volume := range pod.Spec.Volumes {
		if source := volume.PersistentVolumeClaim; source != nil && s.claims[Key{pod.Namespace, source.ClaimName}] != nil {
			claims = append(claims, s.claims[Key{pod.Namespace, source.ClaimName}])
		}
	}
	return claims
}

// Volumes lists the persistent volumes of a pod.
func (s *Snapshot) Volumes(pod *corev1.Pod) (volumes []*corev1.PersistentVolume) {
	for _, claim := range s.Claims(pod) {
		if volume := s.volumes[claim.Spec.VolumeName]; volume != nil {
			volumes = append(volumes, volume)
		}
	}
	return volumes
}

// label is a label within a namespace. With no key, it is the namespace itself.
type label struct{ namespace, key, value string }

// Select lists the pods of a namespace that match. A nil selector matches none, and an empty one all.
func (s *Snapshot) Select(namespace string, selector *metav1.LabelSelector) (pods []*corev1.Pod) {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil || selector == nil {
		return nil
	}
	if s.byLabel == nil {
		s.byLabel = map[label][]*corev1.Pod{}
		for _, pod := range s.Pods {
			all := label{namespace: pod.Namespace}
			s.byLabel[all] = append(s.byLabel[all], pod)
			for key, value := range pod.Labels {
				one := label{pod.Namespace, key, value}
				s.byLabel[one] = append(s.byLabel[one], pod)
			}
		}
	}
	candidates := s.byLabel[label{namespace: namespace}]
	narrow := func(key, value string) {
		if some := s.byLabel[label{namespace, key, value}]; len(some) < len(candidates) {
			candidates = some
		}
	}
	for key, value := range selector.MatchLabels {
		narrow(key, value)
	}
	for _, e := range selector.MatchExpressions {
		if e.Operator == metav1.LabelSelectorOpIn && len(e.Values) == 1 {
			narrow(e.Key, e.Values[0])
		}
	}
	for _, pod := range candidates {
		if parsed.Matches(labels.Set(pod.Labels)) {
			pods = append(pods, pod)
		}
	}
	return pods
}

// BudgetsOf lists the disruption budgets that select a pod of this snapshot, in order.
func (s *Snapshot) BudgetsOf(pod *corev1.Pod) []*policyv1.PodDisruptionBudget {
	if s.budgetsOf == nil {
		s.budgetsOf = map[*corev1.Pod][]*policyv1.PodDisruptionBudget{}
		for _, budget := range s.Budgets {
			for _, selected := range s.Select(budget.Namespace, budget.Spec.Selector) {
				s.budgetsOf[selected] = append(s.budgetsOf[selected], budget)
			}
		}
	}
	return s.budgetsOf[pod]
}
