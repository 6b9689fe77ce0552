package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/nextminor/nextminor/internal/cli"
	"github.com/nextminor/nextminor/internal/kube"
	"github.com/nextminor/nextminor/internal/manifest"
	"github.com/nextminor/nextminor/internal/testrig"
)

func TestRenderEqualsKustomize(t *testing.T) {
	kustomize, helm := testrig.Tool(t, testrig.Kustomize), testrig.Tool(t, testrig.Helm)
	enterCopy(t, "../../fixtures")
	for _, root := range glob(t, "render/kustomize/overlays/*", "fleet/clusters/*", "lint/kustomize-stale-target/input/prod") {
		t.Run(root, func(t *testing.T) {
			want := output(t, kustomize, "build", "--enable-helm", "--helm-command", helm, "--helm-kube-version", "1.30.0", "--load-restrictor", "LoadRestrictionsNone", root)
			sameObjects(t, rendered(t, root, "--target", "1.30"), want)
		})
	}
}

func TestRenderEqualsHelmOnARealServer(t *testing.T) {
	helm := testrig.Tool(t, testrig.Helm)
	enterCopy(t, "../../fixtures")
	for _, minor := range []kube.Minor{21, 34} {
		t.Run(minor.String(), func(t *testing.T) {
			server := testrig.APIServer(t, minor)
			for _, chart := range glob(t, "render/charts/*", "lint/helm-capabilities/input/chart") {
				var release struct {
					Manifest string
					Hooks    []struct{ Manifest string }
				}
				installed := output(t, helm, "install", "release-name", chart, "--dry-run=server", "--output=json", "--kubeconfig", server.Kubeconfig)
				if err := json.Unmarshal([]byte(installed), &release); err != nil {
					t.Fatal(err)
				}
				want := release.Manifest + "\n---\n" + output(t, helm, "show", "crds", chart)
				for _, hook := range release.Hooks {
					want += "\n---\n" + hook.Manifest + "\n"
				}
				sameObjects(t, rendered(t, chart, "--target", minor.String()), want)
			}
		})
	}
}

func glob(t *testing.T, patterns ...string) (names []string) {
	t.Helper()
	for _, pattern := range patterns {
		found, err := filepath.Glob(pattern)
		if err != nil || len(found) == 0 {
			t.Fatal("nothing matches", pattern, err)
		}
		names = append(names, found...)
	}
	return names
}

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	command.Env, command.Stderr = []string{"HOME=" + t.TempDir()}, &complaints
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, complaints.String())
	}
	return string(out)
}

func rendered(t *testing.T, args ...string) string {
	t.Helper()
	out, code := call(t, append([]string{"render", "--offline"}, args...)...)
	if code != cli.ExitOK {
		t.Fatalf("render %s: exit %d", args, code)
	}
	return out
}

// sameObjects compares two streams as Kubernetes would read them, but for order and the values of Secrets.
func sameObjects(t *testing.T, got, want string) {
	t.Helper()
	ours, theirs := objectsOf(t, got), objectsOf(t, want)
	if len(theirs) == 0 || !slices.Equal(slices.Sorted(maps.Keys(ours)), slices.Sorted(maps.Keys(theirs))) {
		t.Fatalf("got  %v\nwant %v", slices.Sorted(maps.Keys(ours)), slices.Sorted(maps.Keys(theirs)))
	}
	for name := range theirs {
		if ours[name] != theirs[name] {
			t.Errorf("%s\ngot  %s\nwant %s", name, ours[name], theirs[name])
		}
	}
}

// objectsOf uses the parser of Kubernetes, so that a fault in ours cannot hide on both sides.
func objectsOf(t *testing.T, stream string) map[string]string {
	t.Helper()
	objects := map[string]string{}
	for doc := range strings.SplitSeq("\n"+stream, "\n---") {
		var object map[string]any
		if err := yaml.Unmarshal([]byte(doc+"\n"), &object); err != nil {
			t.Fatalf("%v in\n%s", err, doc)
		}
		if object == nil {
			continue
		}
		for _, field := range []string{"data", "stringData"} {
			if values, ok := object[field].(map[string]any); ok && object["kind"] == "Secret" {
				for key := range values {
					values[key] = manifest.Redacted
				}
			}
		}
		text, err := json.Marshal(object)
		if err != nil {
			t.Fatal(err)
		}
		metadata, _ := object["metadata"].(map[string]any)
		objects[fmt.Sprintf("%v/%v/%v", object["kind"], metadata["namespace"], metadata["name"])] += string(text)
	}
	return objects
}
