package bot

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nextminor/nextminor/internal/bot/judge"
	"github.com/nextminor/nextminor/internal/github"
	"github.com/nextminor/nextminor/internal/project"
)

// reading is what a judge has said of a commit.
type reading struct {
	judge.Answer
	others []other
	// notes say which other repositories were not read.
	notes []string
	// recalled is set if the same was asked before.
	recalled bool
}

// read asks a judge about a commit that has been fetched, unless the answer is on disk.
func (j *job) read(ctx context.Context, commit string, request judge.Request) (r reading, err error) {
	commits := []string{commit}
	if request.Base != "" && request.Base != commit {
		commits = append(commits, request.Base)
	}
	if r.others, r.notes, err = j.others(ctx, commits...); err != nil {
		return r, err
	}
	for _, o := range r.others {
		commits = append(commits, o.repo, o.ref, o.commit)
	}
	request.Repo, request.Memory, request.Options = j.info.Name, j.Memory, project.Options{Policies: j.Policies, Hosted: &j.Downloads}
	asked, err := json.Marshal(request)
	if err != nil {
		return r, err
	}
	// Exemptions and support end with a day.
	key := digest(j.Build, string(asked), strings.Join(commits, " "), time.Now().UTC().Format(time.DateOnly))
	if r.recalled = !j.task.Force && j.mirror.Recall(key, &r.Answer); r.recalled {
		return r, nil
	}
	if request.Options.CacheDir, err = j.shelf.CacheDir(); err != nil {
		return r, err
	}
	for _, o := range r.others {
		dir, err := o.mirror.CheckOut(ctx, o.commit)
		if err != nil {
			return r, err
		}
		request.Options.Repos = append(request.Options.Repos, strings.TrimSuffix(o.repo+"@"+o.ref, "@")+"="+dir)
	}
	dir, err := j.mirror.CheckOut(ctx, commit)
	if err != nil {
		return r, err
	}
	request.Now = time.Now()
	answer, lasting, err := judge.Ask(ctx, dir, request, j.Timeout)
	if r.Answer = answer; err != nil || !lasting {
		return r, err
	}
	return r, j.mirror.Remember(key, answer)
}

func digest(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:16])
}

// fleetOf reaches the repository that holds the evidence, if that is another one and has agreed to be read.
func (j *job) fleetOf(r reading, name string) *github.Repo {
	if !slices.ContainsFunc(r.others, func(o other) bool { return o.repo == name }) {
		return nil
	}
	return j.client(name, github.Permissions{"deployments": github.Read}).Repo(name)
}
