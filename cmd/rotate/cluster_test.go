package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nextminor/nextminor/internal/evidence"
	"github.com/nextminor/nextminor/internal/github/githubtest"
	"github.com/nextminor/nextminor/internal/rotate/cluster"
	"github.com/nextminor/nextminor/internal/rotate/preflight"
	"github.com/nextminor/nextminor/internal/rotate/rotatetest"
	"github.com/nextminor/nextminor/internal/testrig/kubelet"
)

func session(t *testing.T, r *rotatetest.Rig) {
	p := r.Pool(t, rotatetest.Options{Nodes: 2})
	p.Deploy(rotatetest.App{Name: "web", Replicas: 2, Budget: "minAvailable: 2"})
	term := newTerminal(t, p, p.Repository(rotatetest.Settings{}), "run")
	reader := term
	reader.kubeconfig = rotatetest.Kubeconfig(t, rotatetest.Proxy(t, p.As("run"), func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
		if isChange(r) && !strings.HasSuffix(r.URL.Path, "/eviction") {
			t.Errorf("plan sent %s %s", r.Method, r.URL.Path)
		}
		forward.ServeHTTP(w, r)
	}))
	plan := reader.plan(1)
	if plan.SchemaVersion != 1 || len(plan.Waves) != 2 || plan.Waves[0].NodePool != p.Name || plan.Waves[1].Nodes[0] != p.Node(2) || plan.Blockers[0].Rule != "pdb-blocks" {
		t.Errorf("the plan is %+v", plan)
	}
	reader.run("plan").exits(1, "wave 1 (canary): "+p.Node(1), "blocker: budget", "test is blocked: 1 blocker", plan.Digest)
	reader.run("plan", "-o", "markdown").exits(1, "### Blockers", "| 2 | "+p.Node(2)+" |")
	term.run("run", "--approve", plan.Digest).exits(1, "[pdb-blocks]", "Nothing was changed")

	must(t, p.Admin.PolicyV1().PodDisruptionBudgets(p.Name).Delete(t.Context(), "web", metav1.DeleteOptions{}))
	term.run("run").exits(1, "nothing approves this rotation")
	term.run("run", "--approve", "sha256:0").exits(1, "does not match")
	term.run("status").exits(0, "has had no rotation")
	if done := term.run("run", "--approve", plan.Digest).exits(0, "wave 2 of 2 is validated"); done.stdout != "test is rotated and validated.\n" {
		t.Errorf("the result is %q; progress belongs on stderr", done.stdout)
	}
	isRotated(t, p, 2)
	term.run("plan", "-o", "json").exits(0, `"waves": []`, `"blockers": []`, plan.Digest)
	term.run("run").exits(0, "test is up to date")

	elsewhere := terminal{t: t, dir: t.TempDir(), kubeconfig: p.Server.Kubeconfig, env: map[string]string{"NEXTMINOR_NAMESPACE": p.Name}}
	elsewhere.run("status").exits(0, "test: done", "2 of 2 nodes up to date")
	elsewhere.run("status", "-o", "json").exits(0, `"phase": "done"`, `"format": 1`)
	elsewhere.run("abort").exits(0, "no rotation under way")
	elsewhere.run("retry").exits(1, "nothing to retry")
}

// hybrid has the user's commands upgrade the control plane, and then one pool of each kind, the control plane's own first.
func hybrid(t *testing.T, r *rotatetest.Rig) {
	cloud := r.Pool(t, rotatetest.Options{Nodes: 2})
	metal := r.Pool(t, rotatetest.Options{Nodes: 2, Machine: kubelet.Machine{Labels: map[string]string{"node-role.kubernetes.io/control-plane": ""}}})
	var order []string
	var applied, failed atomic.Bool
	cloud.Before = func(call rotatetest.Call) error {
		order = append(order, call.Action)
		applied.CompareAndSwap(false, call.Action == "apply")
		if call.Action == "apply" && !failed.Swap(true) {
			return os.ErrDeadlineExceeded // after the API server already shows the new version
		}
		return nil
	}
	metal.Before = cloud.Before
	term := newTerminal(t, cloud, repository(t, fmt.Sprintf(`clusters:
- name: test
  version: 1.34.3
  rotation: {namespace: %s, controlPlane: {commands: [%s, %s]}}
  nodePools:
  - {name: cloud, selector: {pool: %[1]s}, rotation: {strategy: surge, commands: {add: %[4]s, remove: %[5]s}}}
  - {name: metal, selector: {pool: %[6]s}, rotation: {strategy: in-place, commands: {upgrade: %[7]s}}}
`, cloud.Name, cloud.Command("plan"), cloud.Command("apply"), cloud.Command("add"), cloud.Command("remove"), metal.Name, metal.Command("upgrade"))), "run")
	term.kubeconfig = rotatetest.Kubeconfig(t, rotatetest.Proxy(t, cloud.As("run"), func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
		if r.URL.Path == "/version" && !applied.Load() {
			fmt.Fprintf(w, `{"gitVersion": %q}`, rotatetest.OldVersion)
		} else {
			forward.ServeHTTP(w, r)
		}
	}))
	term.run("plan").exits(0, "Control plane: 1.33.5 → 1.34.3, by command.", "4 nodes now, and 5 at the peak")
	digest := term.plan(0).Digest
	term.run("run", "--approve", digest).exits(1, "Halted: the control plane: command 2 of the control plane")
	term.run("run", "--approve", digest).exits(0)
	if got := strings.Join(order, " "); got != "plan apply plan apply upgrade upgrade add remove add remove" {
		t.Errorf("the commands ran as: %s", got)
	}
	isRotated(t, cloud, 2)
	isRotated(t, metal, 2)
}

func report(t *testing.T, r *rotatetest.Rig) {
	p := r.Pool(t, rotatetest.Options{Nodes: 2, Machine: kubelet.Machine{Image: "Flatcar 1"}})
	p.Apply(strings.Replace(rotatetest.App{Name: "dns", Replicas: 1}.YAML(), "image: app", `image: "registry.k8s.io/coredns/coredns:v1.12.1"`, 1))
	p.AwaitReady("dns", 1)
	upgraded, _ := p.Kubelets.Machine(p.Node(2))
	upgraded.Version = rotatetest.NewVersion
	must(t, p.Kubelets.Boot(t.Context(), upgraded))
	term := newTerminal(t, p, p.Repository(rotatetest.Settings{Rotation: "smokeTest: " + p.Command("smoke")}), "report")
	file := filepath.Join(t.TempDir(), "evidence.json")
	term.run("report").exits(0, "is healthy", "was not recorded")
	term.run("report", "--evidence", file).exits(0)

	p.Before = func(rotatetest.Call) error { return os.ErrClosed }
	p.Behave(p.Pods("dns")[0].Name, kubelet.Unready)
	p.AwaitReady("dns", 0)
	must(t, p.Kubelets.Shutdown(t.Context(), p.Node(1)))
	term.run("report", "--evidence", file, "--settle", "100ms").exits(0, "not healthy", "node "+p.Node(1)+" is not Ready", "/dns is not available", "the smoke test")

	data, err := os.ReadFile(file)
	must(t, err)
	reports, err := evidence.Parse(file, data)
	if must(t, err); len(reports) != 2 || reports[1].Healthy {
		t.Fatalf("the file holds %+v", reports)
	}
	if got := reports[0]; !got.Healthy || got.Cluster != "test" || !strings.HasPrefix(got.Version, "1.34.") || got.ClusterUID == "" || got.Addons["coredns"] != "1.12.1" ||
		!slices.Equal(got.NodePools[p.Name], []string{"1.33.5", "1.34.3"}) || !slices.Equal(got.Images[p.Name], []string{"Flatcar 1"}) {
		t.Errorf("the first report is %+v", got)
	}

	server := githubtest.New(t)
	repo := server.CreateRepo("acme/infra", map[string]string{"a": "a"})
	term.env = map[string]string{"GITHUB_API_URL": server.APIURL, "GITHUB_REPOSITORY": repo.Name, "GITHUB_TOKEN": repo.ActionsToken(nil)}
	term.run("report").exits(0)
	if all := repo.Deployments(); len(all) != 1 || all[0].Environment != "test" || all[0].Statuses[0].State != "failure" {
		t.Errorf("the Deployments are %+v", all)
	}
}

// chart asks the real API server what each job may not do.
func chart(t *testing.T, r *rotatetest.Rig) {
	p := r.Pool(t, rotatetest.Options{Values: []string{"run.strategies={in-place}"}})
	never := []preflight.Right{
		{Verb: "list", Resource: "secrets"}, {Verb: "delete", Resource: "pods"}, {Verb: "delete", Resource: "nodes"}, {Verb: "patch", Group: "apps", Resource: "deployments"},
		{Verb: "create", Resource: "configmaps", Namespace: p.Name}, {Verb: "get", Resource: "configmaps", Namespace: p.Name, Name: "aws-auth"},
	}
	for job, rights := range map[string][]preflight.Right{"run": never, "report": append(never[:len(never):len(never)],
		preflight.Right{Verb: "patch", Resource: "nodes"}, preflight.Right{Verb: "create", Resource: "pods", Subresource: "eviction"},
		preflight.Right{Verb: "update", Resource: "configmaps", Namespace: p.Name, Name: "nextminor-rotate"})} {
		client, err := cluster.Connect(p.As(job))
		must(t, err)
		for _, right := range rights {
			review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &right}}
			if review, err = client.AuthorizationV1().SelfSubjectAccessReviews().Create(t.Context(), review, metav1.CreateOptions{}); err != nil || review.Status.Allowed {
				t.Errorf("%s may %+v: %v", job, right, err)
			}
		}
		cron, err := p.Admin.BatchV1().CronJobs(p.Name).Get(t.Context(), "job-"+job, metav1.GetOptions{})
		must(t, err)
		// With --help, its flags are parsed and nothing is done.
		execute(t, nil, append(cron.Spec.JobTemplate.Spec.Template.Spec.Containers[0].Args[1:], "--help")...).exits(0)
	}
}
