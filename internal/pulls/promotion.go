package pulls

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/finding"
	"github.com/nextminor/nextminor/internal/fix"
	"github.com/nextminor/nextminor/internal/github"
	"github.com/nextminor/nextminor/internal/promote"
	"github.com/nextminor/nextminor/internal/propose"
	"github.com/nextminor/nextminor/internal/report"
)

const promotionPrefix = "nextminor/promote-"

// Promotion is the next step of an environment, as a pull request.
type Promotion struct {
	promote.Step
	Files         []fix.File
	Base, BaseSHA string
	// Verdict is the gate's on the edit.
	Verdict promote.Verdict
}

// IsPromotion reports whether a branch is that of a Promotion.
func IsPromotion(branch string) bool { return strings.HasPrefix(branch, promotionPrefix) }

var unfitForBranch = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// Branch is fixed by the environment, what moves and the version.
func (p Promotion) Branch() string {
	return fmt.Sprintf("%s%s-%s-%s", promotionPrefix, unfitForBranch.ReplaceAllString(p.Environment, "-"), p.Kind, p.To)
}

// IsProved reports whether only the cluster itself, people or a window stand in the way. The pull request shows those.
func (p Promotion) IsProved() bool {
	own := []finding.Rule{promote.GateFindings, promote.GateCoverage, promote.GateApproval, promote.GateWindow}
	return !slices.ContainsFunc(p.Verdict.Reasons(), func(c promote.Check) bool { return !slices.Contains(own, c.Rule) })
}

// Sync opens the pull request. existing is the open one, or the zero value. That gets a new commit only
// if a file that it edits has changed, since each commit voids its approvals.
func (p Promotion) Sync(ctx context.Context, repo *github.Repo, existing github.PullRequest) (propose.Result, error) {
	files, sum := map[string][]byte{}, sha256.New()
	for _, f := range p.Files {
		files[f.Path] = f.New
		fmt.Fprintf(sum, "%q %q", f.Path, f.New)
	}
	mark := fmt.Sprintf("<!-- nextminor:files %.12x -->", sum.Sum(nil))
	if strings.Contains(existing.Body, mark) {
		return propose.Result{Outcome: propose.Unchanged, Number: existing.Number, URL: existing.URL}, nil
	}
	title := fmt.Sprintf("Upgrade the control plane of %s to %s", p.Environment, p.To)
	if p.Kind == config.PromoteNodes {
		title = fmt.Sprintf("Upgrade the nodes of %s to %s", p.Environment, p.To)
	}
	return propose.Sync(ctx, repo, propose.Proposal{
		Branch: p.Branch(), Base: p.Base, BaseSHA: p.BaseSHA, Title: report.Printable(title), Body: p.body() + footer + mark, Files: files,
	})
}

func (p Promotion) body() string {
	var changes, proofs []string
	for _, c := range p.Verdict.Changes {
		changes = append(changes, "- "+report.Prose(fmt.Sprintf("%s %s, at %s", c.Cluster, c, c.Pos))+"\n")
	}
	for _, c := range p.Verdict.Checks {
		if line := "- " + report.Prose(c.Message) + "\n"; c.Waivable() && c.Rule != promote.GateWindow && !slices.Contains(proofs, line) {
			proofs = append(proofs, line)
		}
	}
	return "The environments before this one have proved the version.\n\n### Changes\n\n" + strings.Join(changes, "") +
		"\n### Evidence when this was proposed\n\n" + strings.Join(proofs, "") + "\nThe check `nextminor / gate` has the current verdict.\n"
}

// Withdraw closes one of the bot's pull requests, unless a person has taken it over. tip is that of its base.
func Withdraw(ctx context.Context, repo *github.Repo, pull github.PullRequest, tip string) error {
	_, err := propose.Sync(ctx, repo, propose.Proposal{Branch: pull.HeadRef, Base: pull.BaseRef, BaseSHA: tip, Title: pull.Title, Body: pull.Body})
	return err
}
