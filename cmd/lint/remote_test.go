package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/nextminor/nextminor/internal/cli"
	"github.com/nextminor/nextminor/internal/finding"
	"github.com/nextminor/nextminor/internal/render/remote/remotetest"
)

func oldJob(name string) string {
	return "# An old job.\napiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: " + name + "}\n"
}

// lintAs runs lint in the working directory as a user, and gives each finding on a line.
func lintAs(t *testing.T, user remotetest.Env, args ...string) []string {
	t.Helper()
	var out, complaints bytes.Buffer
	var report lintJSON
	code := cli.Run(t.Context(), newRoot, append([]string{"lint", "--output=json", "--fail-on=never"}, args...), cli.Shell{Stdout: &out, Stderr: &complaints, Getenv: user.Getenv})
	if err := json.Unmarshal(out.Bytes(), &report); code != cli.ExitOK || err != nil {
		t.Fatalf("exit %d, %v: %s", code, err, complaints.String())
	}
	var lines []string
	for _, f := range report.Findings {
		lines = append(lines, fmt.Sprintf("%s:%d %s %s: %s. %s", finding.InRepo(f.Repo, f.File), f.Line, f.Rule, f.Object.Name, f.Message, f.Hint))
	}
	return lines
}

// servers are a chart repository, a registry and a git server, each with an old CronJob in all that it holds.
type servers struct {
	charts   *remotetest.Charts
	registry *remotetest.Registry
	git      *remotetest.Git
	oci      string
}

func startServers(t *testing.T, login remotetest.Login) servers {
	s := servers{charts: remotetest.StartCharts(t, login), registry: remotetest.StartRegistry(t, login), git: remotetest.StartGit(t, login)}
	chart := func(version string) remotetest.Files {
		return remotetest.Files{"templates/job.yaml": oldJob(`"{{ .Release.Name }}-` + version + `"`)}
	}
	for _, version := range []string{"1.0.0", "1.1.0", "2.0.0"} {
		s.charts.Add(t, "queue", version, chart(version))
	}
	s.oci = s.registry.PushChart(t, "cache", "3.0.0", chart("3.0.0"))
	s.registry.PushArtifact(t, "manifests", "v1", remotetest.Files{"job.yaml": oldJob("artifact")})
	s.git.Commit(t, "acme/inner", remotetest.Files{"kustomization.yaml": "resources: [job.yaml]", "job.yaml": oldJob("nested")})
	s.git.Commit(t, "acme/bases", remotetest.Files{
		"app/kustomization.yaml": "resources: [job.yaml, '" + s.git.RepoURL("acme/inner") + "?ref=main']", "app/job.yaml": oldJob("base"),
		"plain/job.yaml": oldJob("tagged"),
	})
	s.git.Run(t, "acme/bases", "tag", "v1.2.0")
	remotetest.Write(t, s.charts.Dir, remotetest.Files{"release.yaml": oldJob("file")})
	return s
}

func (s servers) repository() remotetest.Files {
	flux := func(group, kind, name, spec string) string {
		return fmt.Sprintf("---\napiVersion: %s.toolkit.fluxcd.io/v1\nkind: %s\nmetadata: {name: %s}\nspec:\n%s\n", group, kind, name, spec)
	}
	return remotetest.Files{
		"locked/Chart.yaml":          "apiVersion: v2\nname: locked\nversion: 1.0.0\ndependencies:\n- name: queue\n  version: 1.x\n  repository: " + s.charts.URL,
		"locked/Chart.lock":          "dependencies:\n- {name: queue, version: 1.0.0}",
		"overlay/kustomization.yaml": "resources:\n- " + s.git.RepoURL("acme/bases") + "//app?ref=v1.2.0\nhelmCharts:\n- {name: queue, releaseName: k, version: 2.0.0, repo: '" + s.charts.URL + "'}",
		"ranged.yaml": flux("helm", "HelmRelease", "ranged", "  chart:\n    spec:\n      version: ^1.0.0\n      chart: queue\n      sourceRef: {kind: HelmRepository, name: charts}") +
			flux("source", "HelmRepository", "charts", "  url: "+s.charts.URL),
		"oci.yaml": flux("source", "OCIRepository", "cache", "  ref: {tag: 3.0.0}\n  url: "+s.oci+"/cache") +
			flux("helm", "HelmRelease", "oci", "  chartRef: {kind: OCIRepository, name: cache}"),
		"artifact.yaml": flux("source", "OCIRepository", "manifests", "  ref: {tag: v1}\n  url: oci://"+s.registry.Host+"/manifests") +
			flux("kustomize", "Kustomization", "artifact", "  sourceRef: {kind: OCIRepository, name: manifests}"),
		"git.yaml": flux("source", "GitRepository", "bases", "  ref: {semver: 1.x}\n  url: "+s.git.RepoURL("acme/bases")) +
			flux("kustomize", "Kustomization", "git", "  path: plain\n  sourceRef: {kind: GitRepository, name: bases}"),
	}
}

// pinned is each finding of that repository: on the line that pins the source, with the file inside it.
var pinned = [][2]string{
	{"artifact.yaml:6 api-removed artifact:", "/manifests, at job.yaml:2"},
	{"git.yaml:6 api-removed tagged:", "at plain/job.yaml:2"},
	{"locked/Chart.yaml:6 api-removed release-name-1.0.0:", "queue-1.0.0.tgz/templates/job.yaml:2"},
	{"oci.yaml:6 api-removed oci-3.0.0:", "cache-3.0.0.tgz/templates/job.yaml:2"},
	{"overlay/kustomization.yaml:2 api-removed base:", "at app/job.yaml:2"},
	{"overlay/kustomization.yaml:2 api-removed nested:", "at job.yaml:2"},
	{"overlay/kustomization.yaml:4 api-removed k-2.0.0:", "queue-2.0.0.tgz/templates/job.yaml:2"},
	{"ranged.yaml:8 api-removed ranged-1.1.0:", "queue-1.1.0.tgz/templates/job.yaml:2"},
}

func wantPinned(t *testing.T, got []string) {
	t.Helper()
	if !slices.EqualFunc(got, pinned, func(line string, want [2]string) bool {
		return strings.HasPrefix(line, want[0]) && strings.Contains(line, want[1])
	}) {
		t.Errorf("got\n%s\nwant %q", strings.Join(got, "\n"), pinned)
	}
}

func wantUnrendered(t *testing.T, got []string, why string) {
	t.Helper()
	const sources = 7 // the nested base is not even seen
	if len(got) != sources || slices.ContainsFunc(got, func(line string) bool {
		return !strings.Contains(line, " not-rendered ") || !strings.Contains(line, why)
	}) {
		t.Errorf("want %d sources not rendered for %q, got\n%s", sources, why, strings.Join(got, "\n"))
	}
}

func enterNew(t *testing.T, files remotetest.Files) {
	t.Chdir(t.TempDir())
	remotetest.Write(t, ".", files)
}

func TestRemoteSources(t *testing.T) {
	s, user, cache := startServers(t, remotetest.Login{}), remotetest.Home(t), "--cache-dir="+t.TempDir()
	enterNew(t, s.repository())
	wantUnrendered(t, lintAs(t, user, cache, "--offline"), "not in the cache, offline")
	wantPinned(t, lintAs(t, user, cache))

	requests := s.charts.Requests() + s.registry.Requests() + s.git.Requests()
	wantPinned(t, lintAs(t, user, cache, "--offline"))
	remotetest.Write(t, ".", remotetest.Files{".nextminor.yaml": "remote: {allow: []}"})
	wantUnrendered(t, lintAs(t, user, "--cache-dir="+t.TempDir()), "allow")
	if now := s.charts.Requests() + s.registry.Requests() + s.git.Requests(); now != requests {
		t.Errorf("%d requests were made offline, or to a host that is not allowed", now-requests)
	}

	enterNew(t, remotetest.Files{"kustomization.yaml": "resources: ['" + s.charts.URL + "/release.yaml']"})
	if got := lintAs(t, user, cache); len(got) != 1 || !strings.HasPrefix(got[0], "kustomization.yaml:1 api-removed file:") {
		t.Errorf("a remote file gives %q", got)
	}
}

func TestRemoteSourcesBehindALogin(t *testing.T) {
	s, user := startServers(t, remotetest.Login{Username: "reader", Password: "not-a-real-one"}), remotetest.Home(t)
	enterNew(t, s.repository())
	wantUnrendered(t, lintAs(t, user, "--cache-dir="+t.TempDir()), "login")
	s.charts.AddTo(t, user, "private")
	s.registry.LogIn(t, user)
	s.git.LogIn(t, user)
	wantPinned(t, lintAs(t, user, "--cache-dir="+t.TempDir()))
}

func TestAnotherRepositoryOfTheFleetIsFetched(t *testing.T) {
	git, user := remotetest.StartGit(t, remotetest.Login{Username: "reader", Password: "not-a-real-one"}), remotetest.Home(t)
	git.Commit(t, "acme/infra", remotetest.Files{"prod.tfvars": `version = "1.25"`})
	git.Commit(t, "acme/gitops", remotetest.Files{"apps/job.yaml": oldJob("report")})
	git.LogIn(t, user)
	user["GITHUB_SERVER_URL"] = git.URL
	enterNew(t, remotetest.Files{".nextminor.yaml": `clusters:
  - name: prod
    version: {repo: acme/infra, file: prod.tfvars, key: version}
    manifests: [{repo: acme/gitops, ref: main, path: apps}]`})
	got := lintAs(t, user, "--cache-dir="+t.TempDir())
	if len(got) != 2 || !strings.HasPrefix(got[0], "acme/gitops//apps/job.yaml:2 api-removed") || !strings.HasPrefix(got[1], "acme/infra//prod.tfvars:1 version-eol") {
		t.Errorf("got %q", got)
	}
}
