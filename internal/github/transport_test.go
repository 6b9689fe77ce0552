package github_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nextminor/nextminor/internal/github"
	"github.com/nextminor/nextminor/internal/github/githubtest"
)

func TestRateLimitsAreWaitedOutWithinABound(t *testing.T) {
	const secondary = `{"message": "You have exceeded a secondary rate limit."}`
	for _, status := range []int{http.StatusForbidden, http.StatusTooManyRequests} {
		for name, c := range map[string]struct {
			fault          githubtest.Fault
			slept, retryIn time.Duration
		}{
			"retry-after":       {githubtest.Fault{RetryAfter: 7 * time.Second, Times: 2}, 14 * time.Second, 0},
			"reset":             {githubtest.Fault{ResetIn: 30 * time.Second}, 31 * time.Second, 0},
			"no hint":           {githubtest.Fault{Body: secondary}, time.Minute, 0},
			"no hint, twice":    {githubtest.Fault{Body: secondary, Times: 2}, time.Minute, 2 * time.Minute},
			"a distant reset":   {githubtest.Fault{ResetIn: time.Hour}, 0, time.Hour + time.Second},
			"waits that add up": {githubtest.Fault{RetryAfter: 40 * time.Second, Times: -1}, 80 * time.Second, 40 * time.Second},
			"short and endless": {githubtest.Fault{RetryAfter: time.Second, Times: -1}, 5 * time.Second, time.Second},
		} {
			t.Run(fmt.Sprint(status, " ", name), func(t *testing.T) {
				r := newRig(t)
				pull := r.repo.Propose("bump", nil)
				c.fault.Status = status
				r.fake.Inject(c.fault)
				_, err := r.api.PostComment(t.Context(), 1, "Once")
				equal(t, r.slept(), c.slept)
				if c.retryIn == 0 {
					equal(t, []any{err, len(pull.Comments())}, []any{nil, 1})
				} else if limit, ok := errors.AsType[*github.RateLimitError](err); !ok || !limit.RetryAt.Equal(r.fake.Now().Add(c.retryIn)) {
					t.Errorf("got %v, want a limit for %v", err, c.retryIn)
				}
			})
		}
	}
}

func TestOnlyWhatIsSafeIsRetried(t *testing.T) {
	for _, status := range []int{http.StatusInternalServerError, http.StatusServiceUnavailable, githubtest.Hangup} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			r := newRig(t)
			r.fake.Inject(githubtest.Fault{Status: status, Times: 3})
			must(r.api.Info(t.Context()))(t)
			equal(t, r.slept(), 5*time.Second)

			r.repo.Propose("bump", nil)
			r.repo.Commit("other", nil)
			r.fake.ResetCalls()
			r.fake.Inject(githubtest.Fault{Status: status, Times: -1, AfterEffect: true})
			fails(t, errorOf(r.api.PostComment(t.Context(), 1, "Once")), github.ErrOutage)
			fails(t, errorOf(r.api.CreatePullRequest(t.Context(), "other", trunk, github.PullText{Title: "Once"})), github.ErrOutage)
			fails(t, errorOf(r.api.CreateDeployment(t.Context(), github.Deployment{Ref: trunk, Environment: "dev"})), github.ErrOutage)
			fails(t, errorOf(r.startCheck(github.CheckResult{})), github.ErrOutage)
			equal(t, r.fake.Count(""), 4)
			fails(t, errorOf(r.api.Info(t.Context())), github.ErrOutage)
		})
	}
}

func TestAWaitEndsWithItsContext(t *testing.T) {
	r := newRig(t)
	afterAnswer := func() {}
	options := github.Options{BaseURL: r.fake.APIURL, MaxWait: 24 * time.Hour, Now: func() time.Time {
		afterAnswer() // the clock is read between a refusal and the real sleep
		return epoch()
	}}
	api := must(github.NewClient(r.installation.Token(), options))(t).Repo(r.repo.Name)
	r.fake.Inject(githubtest.Fault{RetryAfter: 2 * time.Hour, Times: -1})
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
	defer cancel()
	if _, limited := errors.AsType[*github.RateLimitError](errorOf(api.Info(ctx))); !limited {
		t.Error("a wait beyond the deadline must be an error at once")
	}
	ctx, cancel = context.WithCancel(t.Context())
	afterAnswer = cancel
	fails(t, errorOf(api.Info(ctx)), context.Canceled)
}

// serve gives a client of a handler on loopback, for what no GitHub would answer.
func serve(t *testing.T, token, base string, handler http.HandlerFunc) *github.Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return must(github.NewClient(token, github.Options{BaseURL: server.URL + base, Sleep: func(context.Context, time.Duration) error { return nil }}))(t)
}

func TestTheBaseIsUsedExactly(t *testing.T) {
	for base, want := range map[string]string{
		"": "/repos/a/b /graphql", "/api/v3": "/api/v3/repos/a/b /api/graphql", "/api/v3/": "/api/v3/repos/a/b /api/graphql", "/proxy": "/proxy/repos/a/b /proxy/graphql",
	} {
		client := serve(t, "token", base, func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, `{"full_name": %q, "data": {"viewer": {"login": %[1]q}}}`, r.URL.Path)
		})
		equal(t, must(client.Repo("a/b").Info(t.Context()))(t).Name+" "+must(client.Login(t.Context()))(t), want)
	}
	for _, base := range []string{"localhost", "ftp://localhost", "http://user:hunter2@localhost", "http://localhost?x=1", "://"} {
		if _, err := github.NewClient("", github.Options{BaseURL: base}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gives %v", base, err)
		}
	}
}

func TestARedirectIsFollowedOnlyOnTheSameHost(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other host was reached") }))
	defer elsewhere.Close()
	client := serve(t, "token", "", func(w http.ResponseWriter, r *http.Request) {
		if to := map[string]string{"/repos/a/renamed": "/repositories/1", "/repos/a/away": elsewhere.URL}[r.URL.Path]; to != "" {
			http.Redirect(w, r, to, http.StatusMovedPermanently)
			return
		}
		fmt.Fprintf(w, `{"full_name": %q}`, r.Header.Get("Authorization"))
	})
	equal(t, must(client.Repo("a/renamed").Info(t.Context()))(t).Name, "Bearer token")
	fails(t, errorOf(client.Repo("a/away").Info(t.Context())), github.ErrRejected)
}

func TestNoErrorHoldsAToken(t *testing.T) {
	for _, status := range []int{400, 401, 403, 404, 422, 500} {
		client := serve(t, "0123456789abcdef", "", func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"message": %q, "errors": ["ghs_7_aaaaaaaaaaaa.bbbbbbbb", {"message": "eyJhbGc.eyJpc3M.c2ln"}]}`, r.Header.Get("Authorization"))
		})
		if _, err := client.Repo("a/b").Info(t.Context()); err == nil || !strings.HasSuffix(err.Error(), fmt.Sprint("GET /repos/a/b: ", status, " Bearer [redacted]: [redacted]: [redacted]")) {
			t.Errorf("got %v", err)
		}
	}
}

func TestBrokenAnswers(t *testing.T) {
	var calls atomic.Int32
	client := serve(t, "token", "", func(w http.ResponseWriter, r *http.Request) {
		// go-github would refuse every request after this.
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset", fmt.Sprint(time.Now().Add(time.Hour).Unix()))
		if calls.Add(1) == 1 {
			w.Header().Set("Content-Length", "1000")
		}
		fmt.Fprint(w, map[string]string{"/repos/a/cut": `{"id": 1}`, "/repos/a/html": "<html>", "/repos/a/half": `{"id"`}[r.URL.Path])
	})
	equal(t, must(client.Repo("a/cut").Info(t.Context()))(t).ID, 1)
	equal(t, calls.Load(), 2)
	for _, name := range []string{"a/html", "a/half", "a/empty"} {
		fails(t, errorOf(client.Repo(name).Info(t.Context())), github.ErrOutage)
	}
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestAWrapperSeesEveryAttempt(t *testing.T) {
	r := newRig(t)
	var seen []int
	options := r.fake.ClientOptions()
	options.Wrap = func(next http.RoundTripper) http.RoundTripper {
		return roundTripFunc(func(request *http.Request) (*http.Response, error) {
			response, err := next.RoundTrip(request)
			if err == nil {
				seen = append(seen, response.StatusCode)
			}
			return response, err
		})
	}
	r.fake.Inject(githubtest.Fault{Op: "repos/get"})
	must(must(github.NewApp(r.app.ID, r.app.PrivateKey, options))(t).Client(r.installation.ID, github.Scope{}).Repo(r.repo.Name).Info(t.Context()))(t)
	equal(t, seen, []int{201, 502, 200})
}
