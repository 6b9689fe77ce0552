package githubtest_test

import (
	"encoding/base64"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/nextminor/nextminor/internal/github"
	"github.com/nextminor/nextminor/internal/github/githubtest"
)

func git(dir, token string, args ...string) (string, error) {
	if token != "" {
		args = append([]string{"-c", "http.extraHeader=Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token))}, args...)
	}
	command := exec.Command("git", args...)
	command.Dir, command.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0"}
	output, err := command.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

func TestAPrivateRepositoryNeedsATokenThatCoversIt(t *testing.T) {
	s := githubtest.New(t)
	repo, other := s.CreateRepo("acme/fleet", files{"a": "1"}), s.CreateRepo("acme/other", nil)
	app := s.NewApp("nextminor", nil)
	installation := app.Install(repo, other)
	narrowed := func(name, permission string) string {
		token, err := app.Client().Client(installation.ID, github.Scope{Repositories: []string{name}, Permissions: github.Permissions{permission: github.Read}}).Token(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return token
	}
	clone := func(token string, works bool) {
		t.Helper()
		if output, err := git(t.TempDir(), token, "clone", repo.CloneURL); (err == nil) != works {
			t.Errorf("want success %t, got %v: %s", works, err, output)
		}
	}
	good := narrowed(repo.Name, "contents")
	clone(good, true)
	clone("", false)
	clone(narrowed(other.Name, "contents"), false)
	clone(narrowed(repo.Name, "checks"), false)
	s.Inject(githubtest.Fault{Op: githubtest.OpGit})
	clone(good, false)
	s.ExpireTokens()
	repo.SetPrivate(false)
	clone(good, false)
	clone("", true)
}

func TestGitFetchesPullRequestsAndAnyCommit(t *testing.T) {
	s := githubtest.New(t)
	repo := s.CreateRepo("acme/fleet", files{"a": "1", "gone": "1"})
	old := repo.Tip("main")
	fork := repo.Fork("contributor")
	fork.Commit("bump", files{"b": "1"})
	pull := repo.OpenPull(githubtest.NewPull{From: fork, Head: "bump"})
	fork.Commit("bump", files{"b": "2"})
	repo.Push(githubtest.Push{Branch: "main", Delete: []string{"gone"}})
	pull.TestMerge()

	dir, token := t.TempDir(), repo.ActionsToken(nil)
	run := func(args ...string) string {
		t.Helper()
		output, err := git(dir, token, args...)
		if err != nil {
			t.Fatal(err, output)
		}
		return output
	}
	run("init", "-q")
	for ref, want := range map[string]string{old: "a:1 gone:1", "refs/pull/1/head": "a:1 b:2 gone:1", "refs/pull/1/merge": "a:1 b:2"} {
		run("fetch", "--depth=1", repo.CloneURL, ref)
		if got := strings.Join(strings.Fields(strings.ReplaceAll(run("grep", "", "FETCH_HEAD"), "FETCH_HEAD:", "")), " "); got != want {
			t.Errorf("%s holds %s, want %s", ref, got, want)
		}
	}
	if output, err := git(dir, token, "push", repo.CloneURL, old+":refs/heads/pushed"); err == nil {
		t.Errorf("a push must be refused: %s", output)
	}

	mirror := s.CreateRepo("acme/mirror", nil)
	if sha := mirror.Import("main", repo.Dir, "main"); sha != repo.Tip("main") || mirror.File(old, "gone") != "1" {
		t.Errorf("the import is at %s", sha)
	}
}
