package githubtest

import (
	"net/http"
	"time"

	"github.com/nextminor/nextminor/internal/github"
)

// Job is a workflow run with one job. The fake runs nothing: a test says how each attempt ends.
type Job struct {
	repo       *Repo
	id, run    int64
	name, sha  string
	event      github.EventName
	conclusion github.Conclusion // empty while it runs
	attempts   int
	started    time.Time
}

// AddJob records a run of the repository's one workflow on a commit. With no conclusion it is still running.
func (r *Repo) AddJob(name, sha string, event github.EventName, conclusion github.Conclusion) *Job {
	defer r.s.lock()()
	job := &Job{r, r.s.nextID(), r.s.nextID(), name, sha, event, conclusion, 1, r.s.now()}
	r.jobs = append(r.jobs, job)
	return job
}

// Finish ends the current attempt.
func (j *Job) Finish(conclusion github.Conclusion) {
	defer j.repo.s.lock()()
	j.conclusion = conclusion
}

// Attempts counts the first run and each re-run.
func (j *Job) Attempts() int {
	defer j.repo.s.lock()()
	return j.attempts
}

func (j *Job) status() github.CheckStatus {
	if j.conclusion == "" {
		return github.CheckInProgress
	}
	return github.CheckCompleted
}

func listWorkflowRuns(r *request) reply {
	sha := r.URL.Query().Get("head_sha")
	jobs := filter(r.repo.jobs, func(j *Job) bool { return sha == "" || j.sha == sha })
	return page(r, "workflow_runs", newestFirst(jobs), func(j *Job) object {
		return object{"id": j.run, "workflow_id": r.repo.id, "event": j.event, "head_sha": j.sha, "status": j.status(), "run_attempt": j.attempts}
	})
}

func listJobs(r *request) reply {
	jobs := filter(r.repo.jobs, func(j *Job) bool { return j.run == r.id("run_id") })
	if len(jobs) == 0 {
		return notFound()
	}
	return page(r, "jobs", jobs, func(j *Job) object {
		return object{"id": j.id, "run_id": j.run, "name": j.name, "status": j.status(), "conclusion": j.conclusion}
	})
}

func rerunJob(r *request) reply {
	job := find(r.repo.jobs, func(j *Job) bool { return j.id == r.id("job_id") })
	switch {
	case job == nil:
		return notFound()
	case job.conclusion == "":
		return refuse(http.StatusForbidden, "The workflow run containing this job is already running")
	case job.attempts > 50:
		return refuse(http.StatusForbidden, "The workflow run has been re-run too often")
	case r.s.now().Sub(job.started) > 30*24*time.Hour:
		return refuse(http.StatusForbidden, "Unable to retry this workflow run because it was created over a month ago")
	}
	job.id, job.conclusion = r.s.nextID(), ""
	job.attempts++
	return created(object{})
}
