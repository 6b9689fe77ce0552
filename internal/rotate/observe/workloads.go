package observe

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nextminor/nextminor/internal/evidence"
	"github.com/nextminor/nextminor/internal/manifest"
	"github.com/nextminor/nextminor/internal/matrix"
	"github.com/nextminor/nextminor/internal/rotate/cluster"
)

type workload struct {
	kind     string
	meta     metav1.ObjectMeta
	template corev1.PodTemplateSpec
}

func (w workload) owner() cluster.Owner {
	return cluster.Owner{Kind: w.kind, Namespace: w.meta.Namespace, Name: w.meta.Name}
}

func workloadsOf(s *cluster.Snapshot) (all []workload) {
	for _, d := range s.Deployments {
		all = append(all, workload{cluster.KindDeployment, d.ObjectMeta, d.Spec.Template})
	}
	for _, set := range s.StatefulSets {
		all = append(all, workload{cluster.KindStatefulSet, set.ObjectMeta, set.Spec.Template})
	}
	for _, set := range s.DaemonSets {
		all = append(all, workload{cluster.KindDaemonSet, set.ObjectMeta, set.Spec.Template})
	}
	slices.SortFunc(all, func(a, b workload) int { return a.owner().Compare(b.owner()) })
	return all
}

// workloads finds the add-ons, each at the oldest version that is there. Those and what is in kube-system
// must be available. Whether the applications work is for the smoke test to say.
func (o Observer) workloads(s *cluster.Snapshot, report *evidence.Report) error {
	oldest := map[string]matrix.Version{}
	for _, w := range workloadsOf(s) {
		object, err := cluster.Workload(w.kind, w.meta, w.template)
		if err != nil {
			return err
		}
		installed := o.Addons.Inventory(matrix.Evidence{Objects: []manifest.Object{object}})
		for _, addon := range installed {
			if known, seen := oldest[addon.Addon]; addon.Version.Known() && (!seen || addon.Version.Compare(known) < 0) {
				oldest[addon.Addon] = addon.Version
			}
		}
		if (len(installed) > 0 || w.meta.Namespace == metav1.NamespaceSystem) && !available(s, w.owner()) {
			report.Problems = append(report.Problems, fmt.Sprintf("%s is not available", w.owner()))
		}
	}
	report.Addons = map[string]string{}
	for name, version := range oldest {
		report.Addons[name] = version.String()
	}
	return nil
}

// available allows for a rollout. A DaemonSet is judged node by node, elsewhere.
func available(s *cluster.Snapshot, owner cluster.Owner) bool {
	desired, _ := s.Desired(owner)
	ready := s.ReadyOf(owner)
	switch {
	case ready >= desired:
		return true
	case owner.Kind == cluster.KindStatefulSet:
		return ready > 0 && ready >= desired-1
	}
	return ready > 0 && !slices.ContainsFunc(s.Deployments[owner.Key()].Status.Conditions, func(c appsv1.DeploymentCondition) bool {
		return c.Type != appsv1.DeploymentReplicaFailure && c.Status == corev1.ConditionFalse
	})
}
