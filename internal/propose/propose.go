// Package propose keeps one bot pull request in step with what the bot wants to change.
//
// It only ever fast-forwards a branch, and never deletes one, so no commit of a
// person can be lost. It leaves alone a branch that somebody else has added to, and
// does not propose again what a person has closed. It keeps no state of its own: a
// call that is cut short at any point can be made again, and opens no second pull request.
package propose

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/nextminor/nextminor/internal/github"
)

// DefaultMaxOpen is the cap on open pull requests when a proposal sets none.
const DefaultMaxOpen = 10

// Proposal is the pull request that should exist.
type Proposal struct {
	// Branch is the proposal's key, such as nextminor/fix-1.35. Closing its pull request declines that key.
	Branch string
	// Base is the branch to merge into, and BaseSHA the commit of it that Files were made from.
	Base, BaseSHA string
	Title, Body   string
	// Message is that of the commit; the title if empty.
	Message string
	// Files are the new contents by path. Each file keeps its mode. With none, nothing is left to propose.
	Files map[string][]byte
	// MaxOpen caps the bot's open pull requests whose branches share Branch's first segment.
	MaxOpen int
}

// Outcome is what [Sync] did.
type Outcome string

// The outcomes.
const (
	Created     Outcome = "created"
	Updated     Outcome = "updated"
	Unchanged   Outcome = "unchanged"
	Closed      Outcome = "closed"   // nothing was left, so the bot closed its own
	Declined    Outcome = "declined" // a person closed it unmerged
	Stopped     Outcome = "stopped"  // a person has added a commit, changed the base, or opened or reopened it
	NothingToDo Outcome = "nothing to do"
	TooManyOpen Outcome = "too many open"
)

// Result names the outcome, and the pull request if there is one.
type Result struct {
	Outcome Outcome
	Number  int
	URL     string
}

func resultOf(outcome Outcome, pull github.PullRequest) Result {
	return Result{outcome, pull.Number, pull.URL}
}

// What the owner of a repository must change. Both also match [github.ErrPermission].
var (
	ErrReadOnly       = errors.New("the token cannot write: a pull request needs `contents: write` and `pull-requests: write`, which a workflow started from a fork never gets")
	ErrPullsForbidden = errors.New(`the repository forbids workflows to open pull requests: turn on "Allow GitHub Actions to create and approve pull requests" under Settings, Actions, General, or use an App's token`)
)

// explain says what to do about a write that was refused.
func explain(err error) error {
	failure, ok := errors.AsType[*github.Error](err)
	switch {
	case !ok || !errors.Is(err, github.ErrPermission) || strings.HasPrefix(failure.Request, "GET "):
		return err
	case strings.Contains(failure.Message, "not permitted to create or approve pull requests"):
		return fmt.Errorf("%w: %w", ErrPullsForbidden, err)
	case strings.Contains(failure.Message, "Resource not accessible"):
		return fmt.Errorf("%w: %w", ErrReadOnly, err)
	}
	return err
}

func (p Proposal) validate() error {
	if p.Branch == "" || p.Base == "" || p.BaseSHA == "" || p.Branch == p.Base {
		return errors.New("a proposal needs a branch, another as its base, and the base's commit")
	}
	if len(p.Files) > 0 && strings.TrimSpace(p.Title) == "" {
		return errors.New("a proposal needs a title")
	}
	for name := range p.Files {
		if !fs.ValidPath(name) || name == "." {
			return fmt.Errorf("%q is not a path within a repository", name)
		}
	}
	return nil
}

func (p Proposal) text() github.PullText {
	return github.PullText{Title: p.Title, Body: p.Body}.Clipped()
}
