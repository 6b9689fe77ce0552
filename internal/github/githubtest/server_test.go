package githubtest_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v4"

	"github.com/nextminor/nextminor/internal/github"
	"github.com/nextminor/nextminor/internal/github/githubtest"
)

type files = map[string]string

// send makes a request as no client of ours would, and returns the status and the body.
func send(t *testing.T, s *githubtest.Server, token, request, body string) (int, string) {
	t.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(t.Context(), method, s.APIURL+strings.Replace(path, "~", "/repos/acme/fleet", 1), strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	r.Header.Set("Authorization", "Bearer "+token)
	r.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(answer)
}

func expect(t *testing.T, s *githubtest.Server, token, request, body string, want int) string {
	t.Helper()
	status, answer := send(t, s, token, request, body)
	if status != want {
		t.Errorf("%s %.80s: got %d %.200s, want %d", request, body, status, answer, want)
	}
	return answer
}

// verdict takes the failures that a server reports at the end of a test.
type verdict struct {
	testing.TB
	failures []string
}

func (v *verdict) Error(args ...any) { v.failures = append(v.failures, fmt.Sprint(args...)) }

func TestEachViolationFailsTheTest(t *testing.T) {
	long := func(n int) string { return strings.Repeat("x", n) }
	check := func(annotation string) string {
		return `{"name": "n", "head_sha": "s", "output": {"title": "t", "summary": "s", "annotations": [{"path": "p", "annotation_level": "notice", ` + annotation + `}]}}`
	}
	cases := [][3]string{
		{"GET ~/pulls?state=merged", "", "allowed values"},
		{"GET ~/pulls?sate=all", "", `no parameter "sate"`},
		{"GET ~/pulls/one", "", "pull_number"},
		{"GET ~/tarball/main", "", "not served"},
		{"POST ~/pulls", `{"title": "t", "head": "h"}`, `"base" is missing`},
		{"POST ~/deployments", `{"ref": "main", "automerge": false}`, `no key "automerge"`},
		{"POST ~/check-runs", check(`"start_line": 1, "end_line": 1, "message": "m", "line": 1`), `annotations[] has no key "line"`},
		{"POST ~/check-runs", check(`"start_line": 0, "end_line": 0, "message": "m"`), "lines from 1"},
		{"POST ~/check-runs", check(`"start_line": 1, "end_line": 2, "start_column": 1, "message": "m"`), "single line"},
		{"POST ~/check-runs", check(`"start_line": 1, "end_line": 1, "message": "` + long(65537) + `"`), "64 KB"},
		{"POST ~/check-runs", check(`"start_line": 1, "end_line": 1, "message": "m", "title": "` + long(256) + `"`), "255"},
		{"POST ~/check-runs", `{"name": "n", "head_sha": "s", "status": "completed"}`, "needs a conclusion"},
		{"POST ~/issues/1/comments", `{"body": "` + long(65537) + `"}`, "65536"},
		{"POST ~/pulls", `{"title": "` + long(257) + `", "head": "h", "base": "main"}`, "256"},
		{"POST ~/deployments/1/statuses", `{"state": "success", "description": "` + long(141) + `"}`, "140"},
	}
	v, ran := &verdict{}, false
	t.Run("requests", func(t *testing.T) {
		v.TB = t
		s := githubtest.New(v)
		token := s.CreateRepo("acme/fleet", nil).ActionsToken(nil)
		for _, c := range cases {
			send(t, s, token, c[0], c[1])
		}
		ran = true
	})
	if !ran {
		t.Skip("the server did not start")
	}
	if len(v.failures) != len(cases) {
		t.Fatalf("%d failures for %d requests: %q", len(v.failures), len(cases), v.failures)
	}
	for i, c := range cases {
		if !strings.Contains(v.failures[i], c[2]) {
			t.Errorf("%s: got %s, want %s", c[0], v.failures[i], c[2])
		}
	}
}

func TestTokens(t *testing.T) {
	s := githubtest.New(t)
	repo, other := s.CreateRepo("acme/fleet", nil), s.CreateRepo("acme/other", nil)
	app := s.NewApp("nextminor", nil)
	minted, err := app.Client().Client(app.Install(repo).ID, github.Scope{}).Token(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	repo.SetRole("reader", "read")
	for token, want := range map[string]int{
		minted: 201, repo.ActionsToken(nil): 201, s.UserToken(githubtest.Author): 201,
		repo.ReadOnlyToken(): 403, s.UserToken("reader"): 403, other.ActionsToken(nil): 404, s.UserToken("stranger"): 404, "wrong": 401,
	} {
		expect(t, s, token, "POST ~/git/blobs", `{"content": "x"}`, want)
	}
	expect(t, s, minted, "POST ~/git/trees", `{"tree": [{"path": ".github/workflows/ci.yml", "mode": "100644", "content": "x"}]}`, 403)
	expect(t, s, s.UserToken(githubtest.Maintainer), "POST ~/check-runs", `{"name": "n", "head_sha": "s"}`, 403)
	expect(t, s, minted, "GET /app", "", 401)
	s.Advance(time.Hour)
	expect(t, s, minted, "GET ~", "", 401)

	key, err := jwt.ParseRSAPrivateKeyFromPEM(app.PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	for life, want := range map[time.Duration]int{9 * time.Minute: 200, time.Hour: 401, -time.Second: 401} {
		claims := jwt.RegisteredClaims{Issuer: fmt.Sprint(app.ID), IssuedAt: jwt.NewNumericDate(time.Now().Add(-time.Minute)), ExpiresAt: jwt.NewNumericDate(time.Now().Add(life))}
		signed, err := jwt.NewWithClaims(jwt.SigningMethodRS256, claims).SignedString(key)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, s, signed, "GET /app", "", want)
		expect(t, s, signed, "GET ~", "", 401)
	}
}

func TestDeploymentTraps(t *testing.T) {
	s := githubtest.New(t)
	repo := s.CreateRepo("acme/fleet", nil)
	token := repo.ActionsToken(nil)
	repo.Commit("bump", files{"a": "1"})
	repo.Commit("main", files{"b": "1"})
	expect(t, s, token, "POST ~/deployments", `{"ref": "bump"}`, 202)
	if len(repo.Files("bump")) != 2 || len(repo.Deployments()) != 0 {
		t.Error("auto_merge must merge main, and deploy nothing")
	}
	repo.AddCheckRun(githubtest.CheckRun{Name: "ci", HeadSHA: "main"})
	expect(t, s, token, "POST ~/deployments", `{"ref": "main"}`, 409)

	var statuses []string
	for i := range 2 {
		expect(t, s, token, "POST ~/deployments", `{"ref": "main", "environment": "dev", "required_contexts": []}`, 201)
		statuses = append(statuses, fmt.Sprintf("~/deployments/%d/statuses", repo.Deployments()[i].ID))
		expect(t, s, token, "POST "+statuses[i], `{"state": "success"}`, 201)
	}
	if first := expect(t, s, token, "GET "+statuses[0], "", 200); !strings.Contains(first, "inactive") || !strings.Contains(first, "success") {
		t.Errorf("auto_inactive must retire the first: %s", first)
	}
	s.Advance(91 * 24 * time.Hour)
	if first := expect(t, s, token, "GET "+statuses[0], "", 200); !strings.Contains(first, "inactive") || strings.Contains(first, "success") {
		t.Errorf("only the current status outlives 90 days: %s", first)
	}
	if run, _ := repo.LatestCheck(repo.Tip("main"), "ci"); run.Conclusion != "stale" {
		t.Errorf("an old incomplete run is %+v", run)
	}
}
