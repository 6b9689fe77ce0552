package main

import (
	"strings"
	"testing"

	"github.com/nextminor/nextminor/internal/bot"
	"github.com/nextminor/nextminor/internal/bot/bottest"
	"github.com/nextminor/nextminor/internal/github"
	"github.com/nextminor/nextminor/internal/github/githubtest"
)

func TestFixCommand(t *testing.T) {
	r := newRig(t, "")
	r.repo.SetRole("reader", "read")
	pull := r.repo.Propose("budget", oldBudget)
	run := r.check(pull, bot.LintCheck, github.Failure, "")
	pull.Comment("reader", "/nextminor fix")
	pull.Comment("other[bot]", "/nextminor fix")
	r.repo.Click(run.ID, "fix", "reader")
	r.equal("replies to a reader", r.said(pull, ""), 0)
	r.equal("pull requests", len(r.repo.Pulls()), 1)

	pull.Comment(githubtest.Author, "/nextminor fix")
	fixUp := r.opened("nextminor/fix-1.35-for-1")
	r.repo.Commit("budget", map[string]string{"apps/api/pdb.yaml": strings.ReplaceAll(bottest.OldBudget, "web", "api")})
	if r.settle(); !strings.Contains(fixUp.Info().Body, "2 edits in 2 files") {
		t.Errorf("after a push the fix-up says %s", fixUp.Info().Body)
	}
	r.repo.Push(githubtest.Push{Branch: "budget", Delete: []string{"apps/api/pdb.yaml", "apps/web/pdb.yaml"}})
	if r.settle(); fixUp.Info().State != github.Closed {
		t.Error("the fix-up stays open with nothing left")
	}
	pull.Comment(githubtest.Author, "/nextminor fix")
	r.equal("replies", r.said(pull, "adds nothing that `nextminor fix` can convert"), 1)

	r.repo.Commit("budget", oldBudget)
	pull.Comment(githubtest.Author, "/nextminor fix")
	r.opened("nextminor/fix-1.35-for-1").Close(githubtest.Author)
	pull.Comment(githubtest.Author, "/nextminor fix")
	pull.Comment(githubtest.Author, "/nextminor fix")
	pull.Comment(githubtest.Author, "/nextminor merge")
	r.equal("replies", r.said(pull, "is not proposed again")+r.said(pull, "The commands are"), 2)
	r.equal("pull requests", len(r.repo.Pulls()), 3)
}

func TestOverrideCommand(t *testing.T) {
	r := newRig(t, "overriders: [maintainer]")
	prod := r.bump("prod")
	r.check(prod, bot.GateCheck, github.Failure, "gate-order")
	prod.Comment(githubtest.Author, "/nextminor override it is urgent")
	r.check(prod, bot.GateCheck, github.Failure, "only maintainer may give one")
	prod.Comment(githubtest.Maintainer, "/nextminor override 0123abc for an older commit")
	r.equal("refusals", r.said(prod, "The override names 0123abc"), 1)
	r.GitHub.DuplicateWebhooks(1)
	given := prod.Comment(githubtest.Maintainer, "/nextminor override done in the console")
	r.check(prod, bot.GateCheck, github.Success, "Overridden by maintainer for commit "+prod.Info().HeadSHA[:7]+": done in the console")
	r.equal("records", r.said(prod, "The override is recorded"), 2)
	prod.EditComment(given, githubtest.Author, "/nextminor override for another reason")
	r.check(prod, bot.GateCheck, github.Failure, "its comment was edited")

	// A push between the comment and its delivery must not get the override.
	r.GitHub.HoldWebhooks()
	prod.Comment(githubtest.Maintainer, "/nextminor override once more")
	r.repo.Commit("bump-prod", map[string]string{"README.md": "slipped in"})
	held := r.GitHub.TakeWebhooks()
	r.GitHub.Deliver(held[0])
	r.equal("refusals", r.said(prod, "The override came before the gate had judged the current head"), 1)
	r.GitHub.Deliver(held[1:]...)
	r.check(prod, bot.GateCheck, github.Failure, "it names no commit")
}

func TestFixAheadAndPromotionsMindTheirBase(t *testing.T) {
	r := newRig(t, "autoPromote: true, approvals: 1")
	r.repo.Commit("main", map[string]string{"dev.tfvars": bottest.Versions("1.36", "1.34")})
	promotion := r.opened("nextminor/promote-prod-cluster-1.35")
	head := promotion.Info().HeadSHA
	r.repo.Commit("main", map[string]string{"README.md": "more"})
	if r.settle(); promotion.Info().HeadSHA != head {
		t.Error("an unrelated push voided the promotion's approvals")
	}
	r.repo.Commit("main", map[string]string{
		".nextminor.yaml": bottest.Config("") + "fixAhead: true\n", "apps/web/pdb.yaml": bottest.OldBudget,
		"dev.tfvars": bottest.Versions("1.24", "1.24"), "prod.tfvars": bottest.Versions("1.23", "1.23"),
	})
	mixed := r.opened("nextminor/fix-1.24-1.25")
	r.repo.Commit("main", map[string]string{"prod.tfvars": bottest.Versions("1.24", "1.24")})
	r.opened("nextminor/fix-1.25")
	if r.settle(); mixed.Info().State != github.Closed || promotion.Info().State != github.Closed {
		t.Error("an outdated pull request stays open")
	}
}

func TestASharedValueIsNotPromoted(t *testing.T) {
	r := newRig(t, "")
	shared := bottest.Config("autoPromote: true") + "  - {name: lab, version: {file: prod.tfvars, key: cluster_version}}\n"
	r.repo.Commit("main", map[string]string{".nextminor.yaml": shared, "dev.tfvars": bottest.Versions("1.35", "1.34")})
	if r.settle(); len(r.repo.Pulls()) > 0 || !strings.Contains(r.Log(), "also sets lab") {
		t.Errorf("there are %d pull requests", len(r.repo.Pulls()))
	}
}
