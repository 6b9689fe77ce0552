package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	gh "github.com/google/go-github/v60/github"
)

// CheckStatus says how far a check run is.
type CheckStatus string

// The states of a check run.
const (
	CheckQueued     CheckStatus = "queued"
	CheckInProgress CheckStatus = "in_progress"
	CheckCompleted  CheckStatus = "completed"
)

// Conclusion is how a check run ended. Success, Neutral and Skipped all satisfy a required check.
type Conclusion string

// The conclusions of a check run.
const (
	Success        Conclusion = "success"
	Neutral        Conclusion = "neutral"
	Skipped        Conclusion = "skipped"
	Failure        Conclusion = "failure"
	ActionRequired Conclusion = "action_required"
	Cancelled      Conclusion = "cancelled"
	TimedOut       Conclusion = "timed_out"
)

// Check is a check run to create.
type Check struct {
	Name       string
	HeadSHA    string
	ExternalID string
	Result     CheckResult // in progress while it has no conclusion
}

// CheckRun is a check run on GitHub.
type CheckRun struct {
	ID             int64
	Name           string
	HeadSHA        string
	Status         CheckStatus
	Conclusion     Conclusion
	ExternalID     string
	Title, Summary string
	AppID          int64
	AppSlug        string // github-actions for a workflow's job
	URL            string
	Started        time.Time
}

func checkRunOf(c *gh.CheckRun) CheckRun {
	return CheckRun{
		c.GetID(), c.GetName(), c.GetHeadSHA(), CheckStatus(c.GetStatus()), Conclusion(c.GetConclusion()), c.GetExternalID(),
		c.GetOutput().GetTitle(), c.GetOutput().GetSummary(), c.GetApp().GetID(), c.GetApp().GetSlug(), c.GetHTMLURL(), c.GetStartedAt().Time,
	}
}

// CreateCheck makes a new check run. Annotations cannot be taken back, so each evaluation needs its own.
// If only later annotations fail, the run is returned with the error, and has its conclusion.
func (r *Repo) CreateCheck(ctx context.Context, check Check) (CheckRun, error) {
	first, rest, err := check.Result.requests()
	if err != nil {
		return CheckRun{}, err
	}
	first.Name, first.HeadSHA, first.ExternalID = check.Name, check.HeadSHA, check.ExternalID
	var run gh.CheckRun
	if _, err := r.call(ctx, http.MethodPost, "check-runs", first, &run); err != nil {
		return CheckRun{}, err
	}
	return checkRunOf(&run), r.annotate(ctx, run.GetID(), rest)
}

// CompleteCheck concludes a check run. The conclusion goes first, so a later failure leaves nothing pending.
func (r *Repo) CompleteCheck(ctx context.Context, id int64, result CheckResult) error {
	if result.Conclusion == "" {
		return errors.New("a check run cannot be completed without a conclusion")
	}
	first, rest, err := result.requests()
	if err != nil {
		return err
	}
	if err := r.updateCheck(ctx, id, first); err != nil {
		return err
	}
	return r.annotate(ctx, id, rest)
}

func (r *Repo) annotate(ctx context.Context, id int64, batches []checkRequest) error {
	for _, batch := range batches {
		// GitHub asks for a second between writes in bulk.
		if err := r.client.sleep(ctx, time.Second); err != nil {
			return err
		}
		if err := r.updateCheck(ctx, id, batch); err != nil {
			return err
		}
	}
	return nil
}

func (r *Repo) updateCheck(ctx context.Context, id int64, update checkRequest) error {
	// Every update appends its annotations, so one that has any would double them.
	if update.Output == nil || len(update.Output.Annotations) == 0 {
		ctx = repeatable(ctx)
	}
	_, err := r.call(ctx, http.MethodPatch, fmt.Sprintf("check-runs/%d", id), update, nil)
	return err
}

// CheckRuns lists all check runs of a commit, newest first, with those that a later run has replaced.
func (r *Repo) CheckRuns(ctx context.Context, sha string) ([]CheckRun, error) {
	runs, err := collect(checkRunOf, func(page gh.ListOptions) ([]*gh.CheckRun, *gh.Response, error) {
		list, response, err := r.rest.Checks.ListCheckRunsForRef(ctx, r.owner, r.name, sha, &gh.ListCheckRunsOptions{Filter: new("all"), ListOptions: page})
		if err != nil {
			return nil, nil, err
		}
		return list.CheckRuns, response, nil
	})
	slices.SortFunc(runs, func(a, b CheckRun) int { return cmp.Compare(b.ID, a.ID) })
	return runs, err
}
