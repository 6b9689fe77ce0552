package main

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/nextminor/nextminor/internal/cli"
	"github.com/nextminor/nextminor/internal/github/githubtest"
)

const (
	oneCluster = "clusters:\n  - {name: prod, version: {file: prod.tfvars, key: v}}\n"
	oldCronJob = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: report}\nspec: {schedule: '@daily', jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: c}]}}}}}\n"
)

type files = map[string]string

func fleetAt(version string, more files) files {
	all := files{".nextminor.yaml": oneCluster, "prod.tfvars": "# prod\nv = \"" + version + "\"\n"}
	maps.Copy(all, more)
	return all
}

// runner is a job's machine: a checkout of depth 1 with no credentials, and an event.
type runner struct {
	t       *testing.T
	server  *githubtest.Server
	repo    *githubtest.Repo
	env     map[string]string
	log     string
	summary string
	outputs map[string]string
}

func newRunner(t *testing.T, start files) *runner {
	r := &runner{t: t, server: githubtest.New(t)}
	r.repo = r.server.CreateRepo("acme/infra", start)
	r.env = map[string]string{
		"GITHUB_TOKEN": r.repo.ReadOnlyToken(), "GITHUB_REPOSITORY": r.repo.Name, "GITHUB_API_URL": r.server.APIURL, "GITHUB_SERVER_URL": r.server.URL,
		"NEXTMINOR_CACHE_DIR": t.TempDir(), "RUNNER_TEMP": t.TempDir(),
	}
	return r
}

func (r *runner) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *runner) git(args ...string) string {
	r.t.Helper()
	out, err := exec.Command("git", args...).CombinedOutput()
	if err != nil {
		r.t.Fatal(args, string(out), err)
	}
	return strings.TrimSpace(string(out))
}

func (r *runner) read(name string) string {
	data, _ := os.ReadFile(name) // a step that wrote nothing leaves no file
	return string(data)
}

func (r *runner) on(event, commit string, payload []byte) {
	r.t.Chdir(r.t.TempDir())
	r.git("init", "-q")
	r.git("fetch", "-q", "--depth=1", "file://"+r.repo.Dir, commit)
	r.git("checkout", "-q", commit)
	r.env["GITHUB_EVENT_NAME"], r.env["GITHUB_EVENT_PATH"] = event, filepath.Join(r.t.TempDir(), "event.json")
	r.must(os.WriteFile(r.env["GITHUB_EVENT_PATH"], payload, 0o600))
}

func (r *runner) onJSON(event, commit string, payload map[string]any) {
	payload["repository"] = map[string]string{"full_name": r.repo.Name}
	data, err := json.Marshal(payload)
	r.must(err)
	r.on(event, commit, data)
}

func (r *runner) onPull(p *githubtest.Pull) { r.on("pull_request", p.TestMerge(), p.Event()) }
func (r *runner) onSchedule()               { r.on("schedule", r.repo.Tip("main"), []byte("{}")) }

func (r *runner) onPush(branch, before string) {
	r.onJSON("push", r.repo.Tip(branch), map[string]any{"ref": "refs/heads/" + branch, "before": before, "after": r.repo.Tip(branch)})
}

var outputBlock = regexp.MustCompile(`(?m)^([\w-]+)<<\w+\n(.*)\n\w+$`)

// step runs the command with inputs such as "COMMAND=gate", and wants an exit code and parts of the log.
func (r *runner) step(inputs string, code int, parts ...string) {
	r.t.Helper()
	env, dir, head := maps.Clone(r.env), r.t.TempDir(), r.git("rev-parse", "HEAD")
	env["GITHUB_OUTPUT"], env["GITHUB_STEP_SUMMARY"] = filepath.Join(dir, "output"), filepath.Join(dir, "summary")
	for input := range strings.SplitSeq(inputs, ";") {
		name, value, _ := strings.Cut(input, "=")
		env["INPUT_"+name] = value
	}
	r.t.Setenv("GIT_TRACE", filepath.Join(r.git("rev-parse", "--absolute-git-dir"), "trace")) // each command line, for keptTheToken
	var log bytes.Buffer
	got := cli.Run(r.t.Context(), newRoot, []string{"action"}, cli.Shell{Stdout: &log, Stderr: &log, Getenv: func(name string) string { return env[name] }})
	r.log, r.summary, r.outputs = log.String(), r.read(env["GITHUB_STEP_SUMMARY"]), map[string]string{}
	for _, m := range outputBlock.FindAllStringSubmatch(r.read(env["GITHUB_OUTPUT"]), -1) {
		r.outputs[m[1]] = m[2]
	}
	if got != code {
		r.t.Fatalf("%s: exit code %d, want %d:\n%s", inputs, got, code, r.log)
	}
	r.has(r.log, parts...)
	if now := r.git("rev-parse", "HEAD"); now != head {
		r.t.Errorf("the checkout was left at %s", now)
	}
	r.keptTheToken()
}

func (r *runner) has(text string, parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.t.Fatalf("want %q in:\n%s", part, text)
		}
	}
}

func (r *runner) output(name, want string) {
	r.t.Helper()
	if r.outputs[name] != want {
		r.t.Errorf("the output %s is %q, want %q", name, r.outputs[name], want)
	}
}

func (r *runner) keptTheToken() {
	r.t.Helper()
	token, written := r.env["GITHUB_TOKEN"], r.log+r.summary
	r.must(filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
		written += r.read(name)
		return err
	}))
	if strings.Contains(written, token) || strings.Contains(written, base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token))) {
		r.t.Error("the token is in the log, in the checkout or on a command line")
	}
}
