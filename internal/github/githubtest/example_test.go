package githubtest_test

import (
	"context"
	"fmt"

	"github.com/nextminor/nextminor/internal/github"
	"github.com/nextminor/nextminor/internal/github/githubtest"
)

// A program that is no test can run the fake too.
func ExampleStart() {
	server, err := githubtest.Start(githubtest.Options{SkipValidation: true})
	if err != nil {
		panic(err)
	}
	defer server.Close()
	server.Observe(func(call githubtest.Call) { fmt.Println(call.Login, call) })

	repo := server.CreateRepo("acme/fleet", map[string]string{"prod.tfvars": `cluster_version = "1.34"`})
	head := repo.Propose("bump", map[string]string{"prod.tfvars": `cluster_version = "1.35"`}).Info().HeadSHA
	token := server.NewApp("nextminor", nil).Install(repo).Token()

	check := github.Check{Name: "gate", HeadSHA: head, Result: github.CheckResult{Conclusion: github.Failure, Title: "Wait for dev"}}
	if _, err := server.Client(token).Repo(repo.Name).CreateCheck(context.Background(), check); err != nil {
		panic(err)
	}
	run, _ := repo.LatestCheck(head, "gate")
	fmt.Println(run.Conclusion, run.Title)
	// Output:
	// nextminor[bot] POST /repos/acme/fleet/check-runs: 201
	// failure Wait for dev
}
