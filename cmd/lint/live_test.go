package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/nextminor/nextminor/internal/cli"
	"github.com/nextminor/nextminor/internal/testrig"
)

// TestLiveView installs with the real helm and kubectl on a real 1.24 server, and reads that back as a user who may only list.
func TestLiveView(t *testing.T) {
	server, helm, kubectl := testrig.APIServer(t, 24), testrig.Tool(t, testrig.Helm), testrig.Tool(t, testrig.Kubectl)
	manual := readDoc(t, "docs/live.md")
	archive, err := txtar.ParseFile("testdata/live/cluster.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files, err := txtar.FS(archive)
	if t.Chdir(t.TempDir()); err != nil || os.CopyFS(".", files) != nil {
		t.Fatal(err)
	}
	run := func(program, stdin, args string, env ...string) {
		t.Helper()
		command := exec.Command(program, append(strings.Fields(args), "--kubeconfig", server.Kubeconfig)...)
		command.Stdin, command.Env = strings.NewReader(stdin), append([]string{"HOME=" + t.TempDir()}, env...)
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", args, err, out)
		}
	}
	run(helm, "", "install web chart --set budget=policy/v1beta1")
	run(helm, "", "install other chart --set budget=policy/v1beta1 --namespace other --create-namespace", "HELM_DRIVER=configmap")
	run(helm, "", "install mended chart --set budget=policy/v1beta1")
	run(helm, "", "upgrade mended chart --set budget=policy/v1")
	var many strings.Builder
	for i := range 25 { // more than a page, before the one that matters
		fmt.Fprintf(&many, "---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a%ds.example.com}, spec: {group: example.com, scope: Cluster, "+
			"names: {kind: A%[1]d, plural: a%[1]ds}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}\n", i)
	}
	run(kubectl, many.String(), "create --validate=false -f -")
	run(kubectl, "", "apply --validate=false -f applied.yaml")
	run(kubectl, "", "create --validate=false --field-manager=operator -f created.yaml")
	time.Sleep(time.Second) // a writer's records are timed in seconds
	run(kubectl, "", "replace --validate=false --field-manager=operator -f moved-on.yaml")
	run(kubectl, "", "apply --validate=false -f new-storage.yaml")

	admin, err := os.ReadFile(server.Kubeconfig)
	if err != nil {
		t.Fatal(err)
	}
	as := func(user string) string {
		name := filepath.Join(t.TempDir(), "kubeconfig")
		if err := os.WriteFile(name, []byte(strings.Replace(string(admin), "user: {token", "user: {as: "+user+", token", 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		return name
	}
	t.Chdir("repo")
	lint := func(user string, args ...string) (lines []string, out string, code int) {
		out, code = call(t, append([]string{"lint", "--offline", "--live", "--output=json", "--kubeconfig", as(user), "--bundle=../bundle.yaml"}, args...)...)
		var report struct {
			Findings []struct {
				File, Rule, Severity string
				NotInGit             bool
			}
		}
		if err := json.Unmarshal([]byte(out), &report); err != nil {
			t.Fatal(out, err)
		}
		for _, f := range report.Findings {
			if strings.HasPrefix(f.File, "<live>") && !strings.HasPrefix(f.Rule, "policy/") {
				lines = append(lines, strings.TrimSuffix(fmt.Sprint(f.File, " ", f.Severity, " ", f.Rule, " not in Git: ", f.NotInGit), " not in Git: false"))
			}
		}
		return slices.Compact(lines), out, code
	}
	want, _ := os.ReadFile("../want.txt")
	got, out, code := lint("lister", "--target=1.25")
	if strings.Join(got, "\n") != strings.TrimSpace(string(want)) || code != cli.ExitFindings || strings.Contains(out, "hunter2") || strings.Contains(out, "aHVudGVyMg") {
		t.Errorf("exit code %d, and\n%s\n\nin\n%s", code, strings.Join(got, "\n"), out)
	}
	for _, part := range []string{"as operator wrote it on", "Git has it at app.yaml:1", "called cronjobs at batch/v1beta1", "policy/single-replica"} {
		if !strings.Contains(out, part) {
			t.Errorf("the report lacks %q", part)
		}
	}
	if got, out, _ = lint("lister"); !slices.Contains(got, "<live>/helm/default/web warning api-removed") || !strings.Contains(out, "The live cluster runs 1.24.") {
		t.Errorf("with no target, the next minor gives no warning:\n%s", out)
	}
	_, sample, _ := strings.Cut(manual, "```text\n")
	sample, _, _ = strings.Cut(sample, " It is not in Git.") // of an empty directory it does not say so
	if out, _ = call(t, "lint", "--offline", "--live", "--kubeconfig", as("lister"), "--target=next", t.TempDir()); !strings.Contains(out, sample) {
		t.Errorf("docs/live.md shows another output than\n%s", out)
	}
	if got, out, code = lint("nobody", "--target=1.25", "--strict"); code != cli.ExitFindings || len(got) != 3 || strings.Count(out, `"status": "not-rendered"`) != 3 ||
		!strings.Contains(out, "not checked, since RBAC does not allow it: the releases in configmaps, the releases in secrets") {
		t.Errorf("what RBAC hides is not reported:\n%s", out)
	}
}
