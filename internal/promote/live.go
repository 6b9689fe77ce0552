package promote

import (
	"fmt"
	"slices"
	"time"

	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/evidence"
	"github.com/nextminor/nextminor/internal/finding"
	"github.com/nextminor/nextminor/internal/fleet"
	"github.com/nextminor/nextminor/internal/manifest"
	"github.com/nextminor/nextminor/internal/words"
)

// Reporters lists all that some environment trusts. What they found inside a cluster is shown, and decides no verdict.
func Reporters(environments []config.Environment) (logins []string) {
	for _, e := range environments {
		logins = append(logins, e.Reporters...)
	}
	return logins
}

func (in Input) lastReport(cluster string) (evidence.Report, bool) {
	reports, _ := in.trusted(cluster, Reporters(in.Environments))
	if len(reports) == 0 {
		return evidence.Report{}, false
	}
	return reports[len(reports)-1], true
}

// noteLive passes on what the cluster's own last report found in it.
func (v *Verdict) noteLive(in Input, cluster string) {
	last, _ := in.lastReport(cluster)
	for _, f := range last.Findings {
		if finding.IsLive(f.Place) {
			f.Message = f.Place + ": " + f.Message
		}
		v.note(fmt.Sprintf("Live on %s, as of %s: %s: %s [%s].", cluster, last.Time.UTC().Format(time.DateOnly), f.Severity, f.Message, f.Rule))
	}
}

// WithLive adds to each cluster of an overview what its last report found in it.
func WithLive(overview fleet.Overview, reports []evidence.Report, now time.Time) fleet.Overview {
	in := Input{Facts: Facts{Environments: overview.Environments}, Evidence: Evidence{Reports: reports}, Now: now}
	overview.Rows = slices.Clone(overview.Rows)
	for i := range overview.Rows {
		row := &overview.Rows[i]
		last, reported := in.lastReport(row.Name)
		if !reported || last.Unreadable != "" {
			overview.Notes = append(overview.Notes, fmt.Sprintf("No report of %s could be read, so what runs there was not checked.", row.Name))
		}
		errors := 0
		for _, seen := range last.Findings {
			f := finding.At(manifest.Position{File: finding.Live + "/" + row.Name}, finding.Rule(seen.Rule), seen.Message)
			if finding.IsLive(seen.Place) {
				f.Pos.File = seen.Place
			}
			f.Severity, f.Clusters, f.Hint = finding.Warning, []string{row.Name}, "Reported at "+minuteOf(last.Time)+"."
			if seen.Severity == string(finding.Error) && kubernetes(seen.Target).Minor <= row.Target.Minor {
				f.Severity, errors = finding.Error, errors+1
			}
			row.Findings = append(slices.Clip(row.Findings), f)
		}
		switch why := words.Count(errors, "live error"); {
		case errors > 0 && row.Status == fleet.Blocked:
			row.Why += ", " + why
		case errors > 0:
			row.Status, row.Why = fleet.Blocked, why
		}
	}
	return overview
}
