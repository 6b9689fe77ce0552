package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/nextminor/nextminor/internal/finding"
	"github.com/nextminor/nextminor/internal/github"
	"github.com/nextminor/nextminor/internal/lint"
	"github.com/nextminor/nextminor/internal/promote"
	"github.com/nextminor/nextminor/internal/report"
)

// Judge gives the gate's verdict on a pull request, as of now.
type Judge func(github.PullRequest) (promote.Verdict, error)

// Recheck re-runs each gate job whose result no longer holds, in either direction. Only a job's own
// run can change its required check, and GitHub allows a run 50 re-runs, so it judges first.
// A pull request that cannot be judged does not stop the others.
func (r *Run) Recheck(ctx context.Context, s Step, job string, judge Judge) error {
	open, err := r.Repo.OpenPullRequests(ctx, "")
	if err != nil {
		return err
	}
	var errs []error
	gated, reruns := 0, 0
	for _, pull := range open {
		if r.Event.PullRequest != 0 && r.Event.PullRequest != pull.Number {
			continue
		}
		jobs, err := r.finishedJobs(ctx, pull, job)
		if errors.Is(err, github.ErrPermission) {
			return lint.Usage(fmt.Errorf("recheck needs `actions: write`: %w", err))
		}
		if err == nil && len(jobs) > 0 {
			var started int
			started, err = r.recheck(ctx, s, pull, jobs, judge)
			gated, reruns = gated+1, reruns+started
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("pull request %d: %w", pull.Number, err))
		}
	}
	tally := fmt.Sprintf("Open pull requests: %d. Judged, as they have a finished job %q: %d. Jobs re-run: %d.", len(open), job, gated, reruns)
	return errors.Join(append(errs, s.Say(finding.Notice, tally), s.Output("reruns", strconv.Itoa(reruns)))...)
}

// finishedJobs gives the newest job of a name for each workflow and event, since each of those is a check of its own.
// So a fork whose workflows nobody has approved has none, and is not read.
func (r *Run) finishedJobs(ctx context.Context, pull github.PullRequest, name string) (found []github.Job, err error) {
	runs, err := r.Repo.WorkflowRuns(ctx, pull.HeadSHA)
	for i, run := range runs {
		replaced := slices.ContainsFunc(runs[:i], func(newer github.WorkflowRun) bool { return newer.Workflow == run.Workflow && newer.Event == run.Event })
		if replaced || !run.Completed || run.Event != github.EventPullRequest && run.Event != github.EventPullRequestReview {
			continue
		}
		jobs, err := r.Repo.Jobs(ctx, run.ID)
		if err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(jobs, func(j github.Job) bool { return j.Name != name || j.Conclusion == github.Skipped })...)
	}
	return found, err
}

func (r *Run) recheck(ctx context.Context, s Step, pull github.PullRequest, jobs []github.Job, judge Judge) (started int, err error) {
	verdict, err := judge(pull)
	now := "It cannot be judged."
	if err == nil {
		now = report.GateTitle(verdict)
	} else if _, own := errors.AsType[lint.UsageError](err); !own {
		return 0, err
	} else if err := s.Say(finding.Warning, fmt.Sprintf("Pull request %d cannot be judged: %v", pull.Number, err)); err != nil {
		return 0, err
	}
	for _, job := range jobs {
		if (job.Conclusion == github.Success) == (verdict.Outcome == promote.Pass) {
			continue
		}
		if err := r.Repo.RerunJob(ctx, job.ID); err != nil {
			return started, fmt.Errorf("its check says %s, which no longer holds. %s A re-run takes `actions: write` and a run under 30 days old; else push to it, or close and reopen it: %w", job.Conclusion, now, err)
		}
		started++
		if err := s.Say(finding.Notice, fmt.Sprintf("Pull request %d is checked again. %s", pull.Number, now)); err != nil {
			return started, err
		}
	}
	return started, nil
}
