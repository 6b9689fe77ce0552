package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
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

func reportOnACluster(t *testing.T, r *rotatetest.Rig) {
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

func liveFindings(t *testing.T, r *rotatetest.Rig) {
	for live, want := range map[string]string{"true": "addon-incompatible error 1.35 <live>/Deployment/", "false": "not-rendered warning 1.35 <live>/helm not checked, since RBAC"} {
		p := r.Pool(t, rotatetest.Options{Nodes: 1, Values: []string{"report.live=" + live}})
		p.Apply(strings.Replace(rotatetest.App{Name: "certificates", Replicas: 1}.YAML(), "image: app", `image: "quay.io/jetstack/cert-manager-controller:v1.7.1"`, 1))
		file := filepath.Join(t.TempDir(), "evidence.json")
		newTerminal(t, p, p.Repository(rotatetest.Settings{}), "report").run("report", "--live", "--evidence", file).exits(0, strings.Fields(want)[0])
		data, err := os.ReadFile(file)
		must(t, err)
		reports, err := evidence.Parse(file, data)
		must(t, err)
		var got string
		for _, f := range reports[0].Findings {
			got += strings.Join([]string{f.Rule, f.Severity, f.Target, f.Place, f.Message}, " ") + "\n"
		}
		if !strings.Contains(got, want) || live == "true" && strings.Contains(got, "not checked") {
			t.Errorf("with report.live=%s the findings are\n%s", live, got)
		}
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

// chartClones runs the first container's command line here, against a private repository.
func chartClones(t *testing.T, r *rotatetest.Rig) {
	server, dir := githubtest.New(t), t.TempDir()
	repo := server.CreateRepo("acme/infra", map[string]string{"a.txt": "a"})
	p := r.Pool(t, rotatetest.Options{Values: []string{"github.serverURL=" + server.URL}})
	cron, err := p.Admin.BatchV1().CronJobs(p.Name).Get(t.Context(), "job-run", metav1.GetOptions{})
	must(t, err)
	self, err := os.Executable()
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "nextminor-rotate"), fmt.Appendf(nil, "#!/bin/sh\nexec %q %s \"$@\"\n", self, asCommand), 0o755))
	args, token := cron.Spec.JobTemplate.Spec.Template.Spec.InitContainers[0].Args, repo.ActionsToken(nil)
	args[len(args)-1] = filepath.Join(dir, "repository")
	clone := exec.Command(args[0], args[1:]...)
	clone.Env = []string{"PATH=" + dir + ":" + os.Getenv("PATH"), "HOME=" + dir, "GITHUB_TOKEN=" + token, "GITHUB_REPOSITORY=" + repo.Name, "GITHUB_API_URL=" + server.APIURL}
	if output, err := clone.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if config, err := os.ReadFile(filepath.Join(dir, "repository/.git/config")); err != nil || strings.Contains(string(config), token) {
		t.Errorf("the clone is missing, or holds the token: %v", err)
	}
}
