package main

import (
	"os"
	"strings"
	"testing"

	"github.com/nextminor/nextminor/internal/cli"
	"github.com/nextminor/nextminor/internal/github/githubtest"
)

func TestActionKeepsOneFixUpOfTheDefaultBranch(t *testing.T) {
	r := newRunner(t, fleetAt("1.24", files{"job.yaml": oldCronJob}))
	r.onSchedule()
	r.step("COMMAND=fix", cli.ExitUsage, "`contents: write`")
	r.env["GITHUB_TOKEN"] = r.repo.ActionsToken(nil)
	r.must(os.WriteFile("job.yaml", []byte(oldCronJob+"# from an earlier step\n"), 0o600))
	r.step("COMMAND=fix", cli.ExitUsage, "job.yaml is not as commit")

	r.onSchedule()
	r.step("COMMAND=fix", cli.ExitOK, "Fix-up pull request created")
	r.output("pull-request", "1")
	r.output("pull-request-url", r.repo.Pull(1).Info().URL)
	r.has(r.repo.File("nextminor/fix-1.25", "job.yaml"), "apiVersion: batch/v1\n")
	r.has(r.read("job.yaml"), "batch/v1beta1")
	r.step("COMMAND=fix", cli.ExitOK, "unchanged")

	r.repo.Commit("main", files{"job.yaml": strings.Replace(oldCronJob, "v1beta1", "v1", 1)})
	r.step("COMMAND=fix", cli.ExitOK, "Fix-up pull request closed")
}

func TestActionFixesTheAuthorsOwnCommit(t *testing.T) {
	r := newRunner(t, fleetAt("1.24", files{"job.yaml": oldCronJob}))
	r.env["GITHUB_TOKEN"] = r.repo.ActionsToken(nil)
	r.onPull(r.repo.Propose("docs", files{"README.md": "more"}))
	r.step("COMMAND=fix", cli.ExitOK, "No fix-up pull request")

	pull := r.repo.Propose("bump", fleetAt("1.25", nil))
	r.repo.Commit("feature", files{"more.yaml": strings.Replace(oldCronJob, "report", "more", 1)})
	r.repo.Commit("main", files{"job.yaml": "# only on main\n" + oldCronJob})
	r.onPull(pull)
	r.step("COMMAND=fix", cli.ExitOK, "created")
	if fixUp := r.repo.Pull(3).Info(); fixUp.BaseRef != "main" || fixUp.HeadRef != "nextminor/fix-1.25" || !strings.HasPrefix(fixUp.Body, "This unblocks #2.") {
		t.Errorf("the fix-up of a bump is %+v", fixUp)
	}

	r.onPull(r.repo.OpenPull(githubtest.NewPull{Head: "feature"}))
	r.step("COMMAND=fix", cli.ExitOK, "created")
	fixUp := r.repo.Pull(5).Info()
	if got := r.repo.File(fixUp.HeadRef, "job.yaml"); fixUp.BaseRef != "feature" || got != strings.Replace(oldCronJob, "v1beta1", "v1", 1) {
		t.Errorf("the fix-up is for %s, with\n%s", fixUp.BaseRef, got)
	}
}

func TestActionOffersAPatchWhereItCannotWrite(t *testing.T) {
	r := newRunner(t, fleetAt("1.25", nil))
	fork := r.repo.Fork("stranger")
	fork.Commit("main", files{"job.yaml": oldCronJob})
	r.onPull(r.repo.OpenPull(githubtest.NewPull{From: fork, Head: "main"}))
	r.step("", cli.ExitFindings, "file=job.yaml")
	r.step("COMMAND=fix", cli.ExitOK, "The branch is in a fork")
	r.has(r.summary, "```diff", "+apiVersion: batch/v1\n")
	r.git("apply", r.outputs["patch-file"])
	r.has(r.read("job.yaml"), "apiVersion: batch/v1\n")
	if writes := r.server.Writes(); len(writes) > 0 {
		t.Errorf("it tried to write: %v", writes)
	}

	r.onPull(r.repo.Propose("dependabot/job", files{"job.yaml": oldCronJob}))
	r.step("COMMAND=fix", cli.ExitOK, "The token is read-only")
	r.has(r.summary, "```diff")
}
