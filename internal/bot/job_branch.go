package bot

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/nextminor/nextminor/internal/bot/queue"
	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/github"
	"github.com/nextminor/nextminor/internal/pulls"
)

// branch follows a push: to the pull requests into the branch, and from the default branch to all that rests on it.
func (j *job) branch(ctx context.Context) error {
	name := j.task.Subject
	open, err := j.repo.OpenPullRequests(ctx, name)
	if err != nil {
		return err
	}
	var tasks []queue.Task
	for _, pull := range open {
		tasks = append(tasks, pullTask(pull.Number, ""))
		// One into an author's branch is refreshed with that pull request.
		if target, _ := pulls.FixTarget(pull.HeadRef); j.isFixUp(pull) && !strings.Contains(pull.HeadRef, "-for-") {
			tasks = append(tasks, j.fixUpHere(name, target.String()))
		}
	}
	if err := j.add(ctx, tasks...); err != nil || strings.HasPrefix(name, "nextminor/") {
		return err
	}
	tip, cfg, err := j.defaultConfig(ctx)
	if err != nil {
		return err
	}
	if name != j.info.DefaultBranch {
		return j.tellPinned(ctx, cfg, name)
	}
	tasks = nil
	if cfg.FixAhead {
		tasks = append(tasks, fixUpTask("", ""))
	}
	if slices.ContainsFunc(cfg.Environments, func(e config.Environment) bool { return e.AutoPromote }) ||
		slices.ContainsFunc(open, func(pull github.PullRequest) bool { return j.opened(pull) && pulls.IsPromotion(pull.HeadRef) }) {
		tasks = append(tasks, queue.Task{Kind: promoteKind})
	}
	for _, partner := range j.partners(cfg) {
		tasks = append(tasks, queue.Task{Kind: repositoryKind, Repo: partner, Force: true})
	}
	j.stamp = tip
	return j.add(ctx, tasks...)
}

// tellPinned passes a push to another branch on to the fleet, if that deploys from the branch.
func (j *job) tellPinned(ctx context.Context, cfg config.Config, branch string) error {
	if cfg.Fleet == "" {
		return nil
	}
	fleet, allowed, err := j.other(ctx, source{repo: cfg.Fleet})
	if err != nil || !allowed || !slices.ContainsFunc(sourcesOf(fleet.config), func(s source) bool { return strings.EqualFold(s.repo, j.info.Name) && s.ref == branch }) {
		return err
	}
	return j.add(ctx, queue.Task{Kind: repositoryKind, Repo: cfg.Fleet, Force: true})
}

// defaultConfig reads the config of the default branch. A repository that has none is not fetched.
func (j *job) defaultConfig(ctx context.Context) (tip string, cfg config.Config, err error) {
	if tip, err = j.repo.BranchTip(ctx, j.info.DefaultBranch); errors.Is(err, github.ErrNotFound) || errors.Is(err, github.ErrRejected) { // it is empty
		return "", cfg, nil
	} else if err != nil {
		return "", cfg, err
	}
	if data, err := j.mirror.File(ctx, tip, config.FileName); err == nil { // the mirror has the commit
		cfg, _ = config.Parse(config.FileName, data)
		return tip, cfg, nil
	}
	commit, err := j.repo.Commit(ctx, tip)
	if err != nil {
		return "", cfg, err
	}
	if entries, err := j.repo.Entries(ctx, commit.Tree, []string{config.FileName}); err != nil || entries[config.FileName].SHA == "" {
		return tip, cfg, err
	}
	commits, err := j.mirror.Fetch(ctx, "refs/heads/"+j.info.DefaultBranch)
	if err != nil {
		return "", cfg, err
	}
	cfg, err = configAt(ctx, j.mirror, commits[0])
	return commits[0], cfg, err
}

// partners lists the repositories that may read this one.
func (j *job) partners(cfg config.Config) []string {
	names := slices.Clone(cfg.Readers)
	for _, s := range sourcesOf(cfg) {
		names = append(names, s.repo)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !j.sameOwner(name) || strings.EqualFold(name, j.info.Name) })
}

// evidence follows a report to all that waits for one, here and in the repositories that share this fleet.
func (j *job) evidence(ctx context.Context) error {
	if err := j.wake(ctx, j.task.Repo); err != nil {
		return err
	}
	_, cfg, err := j.defaultConfig(ctx)
	for _, partner := range j.partners(cfg) {
		err = errors.Join(err, j.wake(ctx, partner))
	}
	return err
}

// wake runs now what has a timer in a repository.
func (j *job) wake(ctx context.Context, repo string) error {
	tasks, err := j.queue.Timed(ctx, j.task.Installation, repo)
	if err != nil {
		return err
	}
	return j.add(ctx, tasks...)
}
