package github

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	gh "github.com/google/go-github/v60/github"
)

// ReviewState is a review's verdict, in REST's spelling.
type ReviewState string

// The states of a review.
const (
	Approved         ReviewState = "APPROVED"
	ChangesRequested ReviewState = "CHANGES_REQUESTED"
	Commented        ReviewState = "COMMENTED"
	Dismissed        ReviewState = "DISMISSED"
	Pending          ReviewState = "PENDING"
)

// Review is one review of a pull request.
type Review struct {
	Login     string // empty for a deleted account
	Bot       bool
	State     ReviewState
	CommitID  string // empty if the commit is gone
	Submitted time.Time
}

// Reviews lists a pull request's reviews, oldest first.
func (r *Repo) Reviews(ctx context.Context, number int) ([]Review, error) {
	return collect(func(v *gh.PullRequestReview) Review {
		return Review{v.GetUser().GetLogin(), isBot(v.GetUser()), ReviewState(strings.ToUpper(v.GetState())), v.GetCommitID(), v.GetSubmittedAt().Time}
	}, func(page gh.ListOptions) ([]*gh.PullRequestReview, *gh.Response, error) {
		return r.rest.PullRequests.ListReviews(ctx, r.owner, r.name, number, &page)
	})
}

func isBot(user *gh.User) bool {
	return user.GetType() == "Bot" || strings.HasSuffix(user.GetLogin(), "[bot]")
}

// Permission is what a user may do in a repository.
type Permission struct {
	Writer bool
	Role   string // admin, maintain, write, triage, read, none, or a custom role
}

// Permission reads a user's access. An account that does not exist has none.
func (r *Repo) Permission(ctx context.Context, login string) (Permission, error) {
	if login == "" {
		return Permission{Role: "none"}, nil
	}
	var answer struct {
		Permission string
		RoleName   string `json:"role_name"`
	}
	_, err := r.call(ctx, http.MethodGet, "collaborators/"+url.PathEscape(login)+"/permission", nil, &answer)
	if errors.Is(err, ErrNotFound) {
		// The same status would come for a repository that the token cannot see.
		_, err = r.Info(ctx)
		return Permission{Role: "none"}, err
	}
	if answer.RoleName == "" {
		answer.RoleName = answer.Permission
	}
	return Permission{answer.Permission == "admin" || answer.Permission == "write", answer.RoleName}, err
}

// InTeam reports whether a user is an active member of org/team. A team that does not
// exist, or that the token may not read (GITHUB_TOKEN reads none), is an error and not a no.
func (c *Client) InTeam(ctx context.Context, team, login string) (bool, error) {
	org, slug, err := splitName(strings.TrimPrefix(team, "@"))
	if err != nil || login == "" {
		return false, err
	}
	membership, _, err := c.rest.Teams.GetTeamMembershipBySlug(ctx, org, slug, url.PathEscape(login))
	if errors.Is(err, ErrNotFound) {
		_, _, err = c.rest.Teams.GetTeamBySlug(ctx, org, slug)
	}
	return membership.GetState() == "active", plain(err)
}
