package githubtest_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/nextminor/nextminor/internal/github"
	"github.com/nextminor/nextminor/internal/github/githubtest"
)

func TestDeliveriesCanBeLostDoubledAndReordered(t *testing.T) {
	s := githubtest.New(t)
	repo := s.CreateRepo("acme/fleet", nil)
	pull := repo.Propose("bump", nil)
	app := s.NewApp("nextminor", github.Permissions{"issues": github.Read, "pull_requests": github.Read})
	api := s.Client(app.Install(repo).Token()).Repo(repo.Name)
	received := make(chan string, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		event, err := github.ReadDelivery(r, app.WebhookSecret)
		if _, callback := api.Info(r.Context()); err != nil || callback != nil {
			t.Error(err, callback)
		}
		received <- string(event.Name) + ":" + event.CommentBody
		w.WriteHeader(http.StatusAccepted)
	}))
	defer receiver.Close()
	app.SetWebhookURL(receiver.URL)
	s.ResetCalls()

	repo.Commit("main", nil) // the App may not read contents
	s.DropWebhooks(1)
	pull.Comment("reviewer", "lost")
	s.DuplicateWebhooks(1)
	pull.Comment("reviewer", "doubled")
	s.HoldWebhooks()
	pull.Comment("reviewer", "first")
	pull.Comment("reviewer", "second")
	held := s.TakeWebhooks()
	s.Deliver(held[1], held[0])
	if _, err := s.Client(s.UserToken(githubtest.Author)).Repo(repo.Name).PostComment(t.Context(), 1, "by the API"); err != nil {
		t.Fatal(err)
	}

	var got []string
	for len(received) > 0 {
		got = append(got, <-received)
	}
	want := []string{"issue_comment:doubled", "issue_comment:doubled", "issue_comment:second", "issue_comment:first", "issue_comment:by the API"}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q", got)
	}
	if sent := s.Deliveries(); sent[0].ID != sent[1].ID || sent[1].ID == sent[2].ID || sent[0].Status != http.StatusAccepted {
		t.Errorf("the deliveries are %+v", sent)
	}
}

func TestTheAPICanLagBehindAWebhook(t *testing.T) {
	s := githubtest.New(t)
	repo := s.CreateRepo("acme/fleet", nil)
	pull := repo.Propose("bump", nil)
	api, old := s.Client(repo.ReadOnlyToken()).Repo(repo.Name), repo.Tip("bump")
	pull.Lag(1)
	pushed := repo.Commit("bump", nil)
	pull.Approve("reviewer")
	for reviews, head := range []string{old, pushed} {
		gotPull, err := api.PullRequest(t.Context(), 1)
		gotReviews, _ := api.Reviews(t.Context(), 1)
		if err != nil || gotPull.HeadSHA != head || len(gotReviews) != reviews {
			t.Errorf("read %d gives %s with %d reviews, %v", reviews, gotPull.HeadSHA, len(gotReviews), err)
		}
	}
	if event, err := github.ParseEvent("pull_request", pull.Event()); err != nil || event.HeadSHA != pushed {
		t.Errorf("the event is %+v, %v", event, err)
	}
}

func TestADraftIsReadiedQueuedAndDequeued(t *testing.T) {
	s := githubtest.New(t)
	repo := s.CreateRepo("acme/fleet", nil)
	s.NewApp("nextminor", github.Permissions{"pull_requests": github.Read, "merge_queues": github.Read}).Install(repo)
	repo.Commit("bump", nil)
	pull := repo.OpenPull(githubtest.NewPull{Head: "bump", Draft: true})
	pull.MarkReady()
	pull.Enqueue().Dequeue()
	var actions []string
	for _, d := range s.Deliveries() {
		actions = append(actions, d.Action)
	}
	if want := []string{"created", "opened", "ready_for_review", "enqueued", "checks_requested", "destroyed"}; !slices.Equal(actions, want) {
		t.Errorf("got %q", actions)
	}
	if info := pull.Info(); info.Draft || info.State != github.Open {
		t.Errorf("the pull request is %+v", info)
	}
}
