package pulls

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/nextminor/nextminor/internal/fix"
	"github.com/nextminor/nextminor/internal/github"
	"github.com/nextminor/nextminor/internal/kube"
	"github.com/nextminor/nextminor/internal/propose"
	"github.com/nextminor/nextminor/internal/report"
)

const fixPrefix = "nextminor/fix-"

// FixUp is a fix of a branch, as a pull request.
type FixUp struct {
	fix.Result
	// Base is the branch, and BaseSHA the commit of it that was fixed.
	Base, BaseSHA string
	// For is the number of the pull request whose branch Base is, or 0.
	For int
	// OtherBase is set if Base is neither such a branch nor the default one.
	OtherBase bool
	// Cause is a sentence of Markdown that links to what asked for it. It may be empty.
	Cause string
}

func (f FixUp) targets(separator string) string {
	names := make([]string, len(f.Targets))
	for i, minor := range f.Targets {
		names[i] = minor.String()
	}
	return strings.Join(names, separator)
}

// Branch is fixed by the target and the base, so there is one pull request for each.
func (f FixUp) Branch() string {
	switch branch := fixPrefix + f.targets("-"); {
	case f.For > 0:
		return fmt.Sprintf("%s-for-%d", branch, f.For)
	case f.OtherBase:
		return branch + "-on-" + strings.ReplaceAll(f.Base, "/", "-")
	default:
		return branch
	}
}

var fixBranch = regexp.MustCompile(`^` + fixPrefix + `(1\.\d+)((?:-1\.\d+)*)(-for-\d+|-on-.+)?$`)

// FixTarget reads the branch of a fix-up. The minor is 0 if it is for the next minors of clusters that differ.
func FixTarget(branch string) (target kube.Minor, isFixUp bool) {
	m := fixBranch.FindStringSubmatch(branch)
	if m == nil || m[2] != "" {
		return 0, m != nil
	}
	version, _ := kube.Parse(m[1])
	return version.Minor, true
}

// Sync opens, updates or closes the pull request.
func (f FixUp) Sync(ctx context.Context, repo *github.Repo) (propose.Result, error) {
	files := map[string][]byte{}
	for _, file := range f.Files {
		files[file.Path] = file.New
	}
	title := "Convert manifests for Kubernetes " + f.targets(" and ")
	body := strings.TrimSpace(f.Cause+" These edits keep each object's meaning, at a version that its clusters serve both now and after the upgrade. "+
		"Unless an edit says otherwise, it was proved by rendering before and after.") + "\n" + report.FixMarkdown(f.Result) + footer
	return propose.Sync(ctx, repo, propose.Proposal{Branch: f.Branch(), Base: f.Base, BaseSHA: f.BaseSHA, Title: title, Body: body, Files: files})
}

// CloseOutdated closes the fix-ups of the same base that were for another mix of next minors, which no run would update again.
func (f FixUp) CloseOutdated(ctx context.Context, repo *github.Repo, open []github.PullRequest) error {
	for _, pull := range open {
		if target, isFixUp := FixTarget(pull.HeadRef); isFixUp && (target == 0 || f.For > 0) && !pull.Fork && pull.BaseRef == f.Base && pull.HeadRef != f.Branch() {
			if err := Withdraw(ctx, repo, pull, f.BaseSHA); err != nil {
				return err
			}
		}
	}
	return nil
}

const footer = "\n---\nnextminor keeps this pull request up to date until somebody else pushes to its branch. Close it, and it will not be proposed again.\n"
