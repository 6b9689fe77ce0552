package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/nextminor/nextminor/internal/evidence"
	"github.com/nextminor/nextminor/internal/fleet"
	"github.com/nextminor/nextminor/internal/promote"
	"github.com/nextminor/nextminor/internal/tree"
)

// readEvidence makes a file that cannot be read part of the result: a reporter that has not run yet is no fault of the user.
func readEvidence(file string) promote.Evidence {
	if file == "" {
		return promote.Evidence{Absent: "missing: pass --evidence FILE, or set GITHUB_TOKEN and GITHUB_REPOSITORY and leave out --offline"}
	}
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return promote.Evidence{Absent: "missing: there is no file " + file}
	} else if err != nil {
		return promote.Evidence{Absent: fmt.Sprintf("unreadable: %s: %v", file, tree.Cause(err))}
	}
	reports, err := evidence.Parse(file, data)
	if err != nil {
		return promote.Evidence{Absent: "unreadable: " + err.Error()}
	}
	return promote.Evidence{Reports: reports}
}

// withReports adds what the clusters have reported: in a file, or else on GitHub if the config trusts somebody there.
func (g *globals) withReports(ctx context.Context, overview fleet.Overview, file string) fleet.Overview {
	var found promote.Evidence
	switch {
	case file != "":
		found = readEvidence(file)
	case g.options.Offline || g.Getenv("GITHUB_TOKEN") == "" || g.Getenv("GITHUB_REPOSITORY") == "" || len(promote.Reporters(overview.Environments)) == 0:
		return overview
	default:
		repo, err := g.githubRepo()
		for i := 0; i < len(overview.Rows) && err == nil; i++ {
			var reports []evidence.Report
			reports, err = repo.Reports(ctx, overview.Rows[i].Name, time.Now().Add(-24*time.Hour))
			found.Reports = append(found.Reports, reports...)
		}
		if err != nil {
			found.Absent = "unreadable: " + err.Error()
		}
	}
	if found.Absent != "" {
		overview.Notes = append(overview.Notes, "What runs in the clusters was not checked: the evidence is "+found.Absent+".")
		return overview
	}
	return promote.WithLive(overview, found.Reports, time.Now())
}
