package cluster

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nextminor/nextminor/internal/manifest"
)

// Workload gives a live workload as the add-on matrix reads one: its labels and images, and nothing that may be secret.
func Workload(kind string, meta metav1.ObjectMeta, template corev1.PodTemplateSpec) (manifest.Object, error) {
	type spec struct {
		Template corev1.PodTemplateSpec `json:"template"`
	}
	slim := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: template.Labels}}
	for _, container := range template.Spec.Containers {
		slim.Spec.Containers = append(slim.Spec.Containers, corev1.Container{Name: container.Name, Image: container.Image})
	}
	text, err := json.Marshal(struct {
		metav1.TypeMeta
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     spec              `json:"spec"`
	}{metav1.TypeMeta{APIVersion: "apps/v1", Kind: kind}, metav1.ObjectMeta{Namespace: meta.Namespace, Name: meta.Name, Labels: meta.Labels}, spec{slim}})
	if err != nil {
		return manifest.Object{}, err
	}
	body, err := manifest.Parse(kind+" "+KeyOf(&meta).String(), text)
	if err != nil {
		return manifest.Object{}, err
	}
	return manifest.NewObject(body), nil
}
