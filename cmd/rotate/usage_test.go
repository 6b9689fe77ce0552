package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/nextminor/nextminor/internal/github/githubtest"
	"github.com/nextminor/nextminor/internal/rotate/rotatetest"
)

func repository(t *testing.T, config string) string {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, ".nextminor.yaml"), []byte(config), 0o644))
	return dir
}

func TestWrongUsage(t *testing.T) {
	broken := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	defer broken.Close()
	kubeconfig := rotatetest.Kubeconfig(t, &rest.Config{Host: broken.URL})
	const pool = "clusters:\n- name: prod\n  version: 1.34\n  nodePools:\n  - name: general\n"
	for _, c := range []struct {
		config, args string
		code         int
		want         string
	}{
		{pool, "plan", 2, "--cluster is required"},
		{pool, "plan --cluster prdo", 2, `there is no cluster "prdo"; the nearest is "prod"`},
		{pool, "plan --cluster prod", 2, `.nextminor.yaml:5: node pool "general" needs a selector`},
		{pool + "    rotation: {strategy: in-place}", "run --cluster prod", 2, ".nextminor.yaml:6: in-place needs commands.upgrade"},
		{"clusters: [{name: prod, version: {file: absent.tfvars, key: v}}]", "plan --cluster prod", 2, "absent.tfvars"},
		{"clusters: [{name: prod}]", "plan --cluster prod", 2, `.nextminor.yaml:1: cluster "prod" declares no version`},
		{"fleet: acme/infra", "plan --cluster prod", 2, "run in a checkout of that repository"},
		{pool, "plan --cluster prod --output yaml", 2, `"yaml" is not one of text, json, markdown`},
		{pool, "run --cluster prod --pr 1 --approve x", 2, "not both"},
		{pool, "run --cluster prod --own-pod x", 2, "NAMESPACE/NAME"},
		{pool + "    selector: {a: b}", "run --cluster prod --pr 1", 2, "--pr needs GitHub"},
		{pool + "    selector: {a: b}", "plan --cluster prod --context absent", 2, "absent"},
		{pool + "    selector: {a: b}", "plan --cluster prod", 3, "credentials"},
		{pool + "    selector: {a: b}", "report --cluster prod", 3, "credentials"},
		{"", "status --cluster prod", 3, "credentials"},
	} {
		args := append(strings.Fields(c.args), repository(t, c.config), "--kubeconfig", kubeconfig, "--cache-dir", t.TempDir())
		if r := execute(t, nil, args...).exits(c.code, c.want); r.stdout != "" {
			t.Errorf("%s printed a result: %s", c.args, r.stdout)
		}
	}
}

func TestGitGetsAnAppsToken(t *testing.T) {
	server := githubtest.New(t)
	repo, app, key := server.CreateRepo("acme/infra", map[string]string{"a": "a"}), server.NewApp("reporter", nil), filepath.Join(t.TempDir(), "key")
	app.Install(repo)
	must(t, os.WriteFile(key, app.PrivateKey, 0o600))
	env := map[string]string{"GITHUB_API_URL": server.APIURL, "GITHUB_REPOSITORY": repo.Name, "NEXTMINOR_APP_ID": strconv.FormatInt(app.ID, 10), "NEXTMINOR_PRIVATE_KEY_FILE": key}
	_, token, _ := strings.Cut(execute(t, env, "git-credential", "get").exits(0, "username=x-access-token\n").stdout, "password=")
	if _, err := server.Client(strings.TrimSpace(token)).Repo(repo.Name).Info(t.Context()); err != nil {
		t.Errorf("the token does not reach the repository: %v", err)
	}
	if r := execute(t, env, "git-credential", "store").exits(0); r.stdout != "" {
		t.Errorf("store printed %q", r.stdout)
	}
}
