package convert

import (
	"errors"
	"strings"
	"testing"

	"github.com/nextminor/nextminor/internal/convert/edit"
	"github.com/nextminor/nextminor/internal/kube"
	"github.com/nextminor/nextminor/internal/manifest"
)

func TestOnlyAPlainRenameNeedsNoReading(t *testing.T) {
	for _, c := range []struct {
		from, kind, to string
		isPlain        bool
	}{
		{"external-secrets.io/v1beta1", "ExternalSecret", "external-secrets.io/v1", true},
		{"external-secrets.io/v1beta1", "ClusterSecretStore", "external-secrets.io/v1", true},
		{"batch/v1beta1", "CronJob", "batch/v1", true},
		{"apps/v1beta2", "Deployment", "apps/v1", true},
		{"autoscaling/v2beta2", "HorizontalPodAutoscaler", "autoscaling/v2", true},
		{"extensions/v1beta1", "Ingress", "networking.k8s.io/v1beta1", true},
		{"extensions/v1beta1", "Ingress", "networking.k8s.io/v1", false},
		{"policy/v1beta1", "PodDisruptionBudget", "policy/v1", false},
		{"helm.toolkit.fluxcd.io/v2beta2", "HelmRelease", "helm.toolkit.fluxcd.io/v2", false},
	} {
		from := kube.API{APIVersion: c.from, Kind: c.kind}
		result, err := Convert(Request{Body: &manifest.Node{Shape: manifest.Plain, Text: edit.Opaque}, From: from, To: c.to})
		if (err == nil) != c.isPlain || len(result.Ops) > 0 || !Known(from, c.to) {
			t.Errorf("%s to %s: %v, %v", from, c.to, result, err)
		}
		if Known(kube.API{APIVersion: c.to, Kind: c.kind}, c.from) {
			t.Errorf("%s converts back from %s", from, c.to)
		}
	}
}

func TestPatches(t *testing.T) {
	for _, c := range []struct{ from, kind, to, fields, want string }{
		{"extensions/v1beta1", "Deployment", "apps/v1", "spec: {replicas: 2}", "spec: {replicas: 2}"},
		{"policy/v1beta1", "PodDisruptionBudget", "policy/v1", "spec: {selector: {}}", "spec: {selector: {}}"},
		{"admissionregistration.k8s.io/v1beta1", "MutatingWebhookConfiguration", "admissionregistration.k8s.io/v1", "webhooks: [{name: a}]", "webhooks: [{name: a}]"},
		{"extensions/v1beta1", "Ingress", "networking.k8s.io/v1", "spec: {backend: {servicePort: 80}}", "spec: {defaultBackend: {service: {port: {number: 80}}}}"},
		{
			"extensions/v1beta1", "Ingress", "networking.k8s.io/v1", "spec: {rules: [{http: {paths: [{path: /}]}}]}",
			"spec: {rules: [{http: {paths: [{path: /, pathType: ImplementationSpecific}]}}]}",
		},
		{
			"apiextensions.k8s.io/v1beta1", "CustomResourceDefinition", "apiextensions.k8s.io/v1", "spec: {conversion: {webhookClientConfig: {caBundle: a}}}",
			"spec: {conversion: {webhook: {clientConfig: {caBundle: a}}}}",
		},
	} {
		body := parse(t, c.fields)
		result, err := Convert(Request{Body: body, From: kube.API{APIVersion: c.from, Kind: c.kind}, To: c.to, Partial: true})
		if diff := difference(canonical(t, "apiVersion: "+c.to+"\n"+c.want), canonical(t, result.Apply(body, c.to).YAML())); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", c.fields, err, diff)
		}
	}
}

func TestEachPinHasANote(t *testing.T) {
	body := parse(t, readFile(t, fixtures+"/mutating-webhook-silent.yaml"))
	result, err := Convert(Request{Body: body, From: apiOf(body), To: "admissionregistration.k8s.io/v1"})
	const want = `Pinned webhooks.0.failurePolicy to Ignore, since the default becomes Fail.
Pinned webhooks.0.matchPolicy to Exact, since the default becomes Equivalent.
Pinned webhooks.0.timeoutSeconds to 30, since the default becomes 10.`
	if got := strings.Join(result.Notes, "\n"); err != nil || got != want {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestASelectorFromAnOverlayIsLeftToIt(t *testing.T) {
	body := parse(t, readFile(t, fixtures+"/replicaset-extensions.yaml"))
	overlaid := body.With(manifest.MapOf(keyed("env", manifest.String("prod"))), "spec", "selector", "matchLabels")
	result, err := Convert(Request{Body: body, From: apiOf(body), To: "apps/v1", Rendered: []*manifest.Node{&overlaid}})
	if selector := result.Apply(body, "apps/v1").Get("spec", "selector"); err != nil || selector != nil {
		t.Errorf("got %v and the selector %v", err, selector)
	}
}

func TestARenameIsProvedByTheSchema(t *testing.T) {
	schema := parse(t, `
type: object
properties:
  spec:
    type: object
    required: [size, colour]
    properties:
      size: {type: integer}
      colour: {type: string, default: red, enum: [red, blue]}
      labels: {type: object, additionalProperties: {type: string}}
      free: {type: object, x-kubernetes-preserve-unknown-fields: true}
      parts: {type: array, items: {type: object, properties: {name: {type: string}}}}
`)
	request := Request{From: kube.API{APIVersion: "parts.example/v1beta1", Kind: "Lantern"}, To: "parts.example/v1", Schema: schema}
	for spec, want := range map[string]string{
		"{size: 1, labels: {a: b}, free: {a: {b: c}}, parts: [{name: a}]}": "",
		"{size: 1, parts: [{name: a}, {title: b}]}":                        "spec.parts.1.title would be dropped, since there is no such field in parts.example/v1",
		"{colour: red}":               "spec.size is missing, and is required in parts.example/v1",
		"{size: 1, colour: green}":    "spec.colour has a value that is not allowed in parts.example/v1",
		"{size: 1, parts: {name: a}}": "spec.parts must be of type array in parts.example/v1",
	} {
		body := parse(t, "metadata: {name: a}\nspec: "+spec)
		for _, request.Body = range []*manifest.Node{body, {Shape: manifest.Plain, Text: edit.Opaque}} {
			request.Rendered = []*manifest.Node{body}
			_, err := Convert(request)
			if refusal, _ := errors.AsType[Refusal](err); refusal.Why != want {
				t.Errorf("%s: got %v, want %q", spec, err, want)
			}
		}
	}
	request.Rendered = nil
	if _, err := Convert(request); err == nil {
		t.Error("a template that nothing rendered was taken for proved")
	}
}
