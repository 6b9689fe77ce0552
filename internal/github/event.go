package github

import (
	"encoding/json"
	"fmt"
	"slices"

	gh "github.com/google/go-github/v60/github"
)

// EventName is the value of X-GitHub-Event.
type EventName string

// The events that are parsed.
const (
	EventPullRequest              EventName = "pull_request"
	EventPullRequestReview        EventName = "pull_request_review"
	EventIssueComment             EventName = "issue_comment"
	EventCheckRun                 EventName = "check_run"
	EventCheckSuite               EventName = "check_suite"
	EventMergeGroup               EventName = "merge_group"
	EventPush                     EventName = "push"
	EventDeploymentStatus         EventName = "deployment_status"
	EventInstallation             EventName = "installation"
	EventInstallationRepositories EventName = "installation_repositories"
)

// Event is a webhook, flattened. It says what to look at: by now GitHub may be ahead of it, or still behind.
type Event struct {
	Name         EventName
	Action       string
	Delivery     string // the same when GitHub delivers it again
	Installation int64
	Repository   string // owner/name
	Sender       string
	SenderIsBot  bool

	// PullRequest is 0 for a comment on an issue, a merge group, and a check on a fork's commit.
	// PullRequests has all that a check run or suite names, since two can share a head.
	PullRequest  int
	PullRequests []int
	// HeadSHA and Ref are those of the pull request, check, merge group, push or deployment.
	// Ref and BaseRef start with refs/ for a push and a merge group, and are branch names otherwise.
	HeadSHA, Ref     string
	BaseSHA, BaseRef string // of a pull request or a merge group; for a push, BaseSHA is the tip before it
	BaseChanged      bool   // the pull request was given another base
	Deleted          bool   // the push deleted Ref

	CommentID   int64
	CommentBody string

	CheckName       string
	CheckExternalID string
	CheckAppID      int64
	RequestedAction string // the [Button.ID] that was clicked

	Environment, Task string // of a deployment

	Added, Removed []string // the repositories that an installation gained or lost
}

type payload struct {
	Action          string
	Installation    struct{ ID int64 }
	Repository      namedRepository
	Sender          *gh.User
	PullRequest     *gh.PullRequest `json:"pull_request"`
	Changes         struct{ Base *struct{} }
	Issue           *gh.Issue
	Comment         *gh.IssueComment
	CheckRun        *gh.CheckRun                `json:"check_run"`
	CheckSuite      *gh.CheckSuite              `json:"check_suite"`
	RequestedAction struct{ Identifier string } `json:"requested_action"`
	MergeGroup      *gh.MergeGroup              `json:"merge_group"`
	Deployment      *gh.Deployment

	Ref, Before, After string
	Deleted            bool

	Repositories []namedRepository
	Added        []namedRepository `json:"repositories_added"`
	Removed      []namedRepository `json:"repositories_removed"`
}

type namedRepository struct {
	FullName string `json:"full_name"`
}

// ParseEvent reads the body of a delivery, or the file that Actions names in GITHUB_EVENT_PATH.
func ParseEvent(name string, body []byte) (Event, error) {
	e := Event{Name: EventName(name)}
	fill := fillerOf(e.Name)
	if fill == nil {
		return e, fmt.Errorf("%w: %q", ErrUnknownEvent, name)
	}
	var p payload
	if err := json.Unmarshal(body, &p); err != nil {
		return e, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	e.Action, e.Installation, e.Repository = p.Action, p.Installation.ID, p.Repository.FullName
	e.Sender, e.SenderIsBot = p.Sender.GetLogin(), isBot(p.Sender)
	if !fill(&e, &p) {
		return Event{Name: e.Name}, fmt.Errorf("%w: it lacks what a %s event is about", ErrMalformed, name)
	}
	return e, nil
}

// fillerOf returns what copies an event's own fields, and reports whether they were there.
func fillerOf(name EventName) func(*Event, *payload) bool {
	switch name {
	case EventPullRequest, EventPullRequestReview:
		return (*Event).fillPull
	case EventIssueComment:
		return (*Event).fillComment
	case EventCheckRun, EventCheckSuite:
		return (*Event).fillCheck
	case EventMergeGroup:
		return (*Event).fillMergeGroup
	case EventPush:
		return (*Event).fillPush
	case EventDeploymentStatus:
		return (*Event).fillDeployment
	case EventInstallation, EventInstallationRepositories:
		return (*Event).fillInstallation
	}
	return nil
}

func (e *Event) fillPull(p *payload) bool {
	pull := pullOf(p.PullRequest)
	e.PullRequest, e.HeadSHA, e.Ref, e.BaseSHA, e.BaseRef = pull.Number, pull.HeadSHA, pull.HeadRef, pull.BaseSHA, pull.BaseRef
	e.BaseChanged = p.Changes.Base != nil
	return e.PullRequest != 0
}

func (e *Event) fillComment(p *payload) bool {
	if p.Issue.GetPullRequestLinks() != nil {
		e.PullRequest = p.Issue.GetNumber()
	}
	e.CommentID, e.CommentBody = p.Comment.GetID(), p.Comment.GetBody()
	return e.CommentID != 0
}

func (e *Event) fillCheck(p *payload) bool {
	var pulls []*gh.PullRequest
	if run := p.CheckRun; run != nil {
		e.HeadSHA, e.Ref, e.CheckAppID, pulls = run.GetHeadSHA(), run.GetCheckSuite().GetHeadBranch(), run.GetApp().GetID(), run.PullRequests
		e.CheckName, e.CheckExternalID, e.RequestedAction = run.GetName(), run.GetExternalID(), p.RequestedAction.Identifier
	} else if suite := p.CheckSuite; suite != nil {
		e.HeadSHA, e.Ref, e.CheckAppID, pulls = suite.GetHeadSHA(), suite.GetHeadBranch(), suite.GetApp().GetID(), suite.PullRequests
	}
	for _, pull := range pulls {
		e.PullRequests = append(e.PullRequests, pull.GetNumber())
	}
	if len(pulls) > 0 {
		e.PullRequest = e.PullRequests[0]
	}
	return e.HeadSHA != ""
}

func (e *Event) fillMergeGroup(p *payload) bool {
	group := p.MergeGroup
	e.HeadSHA, e.Ref, e.BaseSHA, e.BaseRef = group.GetHeadSHA(), group.GetHeadRef(), group.GetBaseSHA(), group.GetBaseRef()
	return e.HeadSHA != ""
}

func (e *Event) fillPush(p *payload) bool {
	e.HeadSHA, e.Ref, e.BaseSHA, e.Deleted = p.After, p.Ref, p.Before, p.Deleted
	return e.Ref != ""
}

func (e *Event) fillDeployment(p *payload) bool {
	d := p.Deployment
	e.HeadSHA, e.Ref, e.Environment, e.Task = d.GetSHA(), d.GetRef(), d.GetEnvironment(), d.GetTask()
	return d != nil
}

func (e *Event) fillInstallation(p *payload) bool {
	if e.Action == "deleted" {
		p.Removed, p.Repositories = p.Repositories, nil
	}
	for _, repository := range slices.Concat(p.Repositories, p.Added) {
		e.Added = append(e.Added, repository.FullName)
	}
	for _, repository := range p.Removed {
		e.Removed = append(e.Removed, repository.FullName)
	}
	return e.Installation != 0
}
