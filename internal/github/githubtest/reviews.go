package githubtest

import (
	"maps"
	"strings"

	"github.com/nextminor/nextminor/internal/github"
)

// Approve approves the pull request's head. As on GitHub, that takes no write access.
func (p *Pull) Approve(login string) { p.Review(login, github.Approved) }

// Review adds a review of the pull request's head. A login that ends in [bot] is a bot's.
func (p *Pull) Review(login string, state github.ReviewState) {
	s := p.repo.s
	defer s.lock()()
	review := object{"id": s.nextID(), "user": s.userJSON(login), "state": string(state), "commit_id": p.headSHA, "submitted_at": s.now()}
	p.reviews = append(p.reviews, review)
	if state != github.Pending {
		p.emitReview("submitted", login, review, state)
	}
}

// Dismiss dismisses a person's approvals and requests for changes.
func (p *Pull) Dismiss(login string) {
	defer p.repo.s.lock()()
	for i, review := range p.reviews {
		deciding := review["state"] == string(github.Approved) || review["state"] == string(github.ChangesRequested)
		if deciding && review["user"].(object)["login"] == login {
			p.reviews[i] = maps.Clone(review)
			p.reviews[i]["state"] = string(github.Dismissed)
			p.emitReview("dismissed", Maintainer, review, github.Dismissed)
		}
	}
}

// emitReview spells the state in lower case, as webhooks do.
func (p *Pull) emitReview(action, sender string, review object, state github.ReviewState) {
	review = maps.Clone(review)
	review["state"] = strings.ToLower(string(state))
	p.repo.emit("pull_request_review", sender, object{"action": action, "review": review, "pull_request": p.json()})
}

func listReviews(r *request) reply {
	p := r.pull()
	switch {
	case p == nil:
		return notFound()
	case p.lag.reviewReads > 0:
		p.lag.reviewReads--
		return page(r, "", p.lag.reviews, maps.Clone)
	}
	return page(r, "", p.reviews, maps.Clone)
}
