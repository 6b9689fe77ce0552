package main

import (
	"bufio"
	"encoding/json"
	"html"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/nextminor/nextminor/internal/bot/setup"
	"github.com/nextminor/nextminor/internal/github"
)

func TestSetupCreatesAnAppThatServeRunsAs(t *testing.T) {
	t.Parallel()
	r, dir := newWorld(t), filepath.Join(t.TempDir(), "the App's files")
	args := []string{"setup", "--org=acme", "--url=https://bot.example/", "--github-url", r.GitHub.APIURL, "--out", dir}
	command := exec.CommandContext(t.Context(), binary, args...)
	pipe, err := command.StdoutPipe()
	r.must(err)
	r.must(command.Start())
	stdout := bufio.NewReader(pipe)
	line, _ := stdout.ReadString('\n')
	page := strings.TrimSpace(strings.TrimPrefix(line, "Open "))
	response, err := http.Get(page)
	r.must(err)
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	form := regexp.MustCompile(`action="([^"]+)".*value="([^"]+)"`).FindStringSubmatch(string(text))
	r.equal("another state", r.status(http.NewRequest(http.MethodGet, page[:strings.LastIndex(page, "/")]+"/created?code=a&state=b", nil)), http.StatusBadRequest)

	browser := http.Client{CheckRedirect: func(next *http.Request, _ []*http.Request) error {
		if strings.HasSuffix(next.URL.Path, "/installations/new") {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err = browser.PostForm(html.UnescapeString(form[1]), url.Values{"manifest": {html.UnescapeString(form[2])}})
	r.must(err)
	defer response.Body.Close()
	said, _ := io.ReadAll(stdout)
	r.must(command.Wait())

	app := r.GitHub.App("acme-nextminor")
	var manifest struct {
		Hook        struct{ URL string } `json:"hook_attributes"`
		Permissions github.Permissions   `json:"default_permissions"`
	}
	r.must(json.Unmarshal([]byte(app.Manifest), &manifest))
	if manifest.Hook.URL != "https://bot.example/webhook" || !maps.Equal(manifest.Permissions, setup.Permissions(false)) || strings.Contains(string(said), app.WebhookSecret) {
		t.Errorf("the manifest is %s, and it said %s", app.Manifest, said)
	}
	for _, name := range []string{setup.EnvFile, setup.KeyFile} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
	if out, err := exec.Command(binary, args...).CombinedOutput(); err == nil || !strings.Contains(string(out), "exists already") {
		t.Errorf("a second setup: %v, %s", err, out)
	}

	env, err := exec.Command("sh", "-c", `set -a; . "$0"; env | grep ^NEXTMINOR_`, filepath.Join(dir, setup.EnvFile)).Output()
	r.must(err)
	r.App, r.Env = app, strings.Split(strings.TrimSpace(string(env)), "\n")
	app.SetWebhookURL(r.start("a").URL + "/webhook")
	r.with(map[string]string{"README.md": "empty"})
	r.check(r.repo.Propose("budget", oldBudget), "nextminor / lint", github.Failure, "api-removed")
}
