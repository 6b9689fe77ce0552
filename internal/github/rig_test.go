package github_test

import (
	"errors"
	"reflect"
	"testing"
	"time"

	"github.com/nextminor/nextminor/internal/github"
	"github.com/nextminor/nextminor/internal/github/githubtest"
)

const trunk = githubtest.DefaultBranch

type files = map[string]string

func epoch() time.Time { return time.Date(2026, 12, 1, 10, 0, 0, 0, time.UTC) }

// rig is a repository with an App installed. The client's sleeps move the fake's stopped clock.
type rig struct {
	*testing.T
	fake         *githubtest.Server
	repo         *githubtest.Repo
	app          *githubtest.App
	installation *githubtest.Installation
	api          *github.Repo
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	fake := githubtest.New(t)
	fake.SetTime(epoch())
	repo := fake.CreateRepo("acme/fleet", files{"README.md": "fleet\n"})
	app := fake.NewApp("nextminor", nil)
	installation := app.Install(repo)
	return &rig{t, fake, repo, app, installation, fake.Client(installation.Token()).Repo(repo.Name)}
}

func (r *rig) slept() time.Duration { return r.fake.Now().Sub(epoch()) }

// must is used as must(call())(t).
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func errorOf[T any](_ T, err error) error { return err }

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func fails(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got the error %v, want %v", err, want)
	}
}
