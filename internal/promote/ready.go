package promote

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/finding"
	"github.com/nextminor/nextminor/internal/words"
)

// Readiness is what lint says of one cluster, on the tip of the base with the change.
// What the base's exemptions cover is left out.
type Readiness struct {
	// Findings are its errors, and what it says of add-ons that it could not judge.
	Findings []finding.Finding
	// Gaps are the roots that were not read in full.
	Gaps    []finding.Root
	Objects int
	// Dropped holds the manifests that the base lists for it, that are still there, and that the change no longer lists.
	Dropped []string
}

// namesTheTarget holds the rules whose errors say that the version itself refuses something.
var namesTheTarget = []finding.Rule{finding.APIRemoved, finding.APINotServed, finding.APIReference, finding.FieldRemoved, finding.AddonIncompatible}

func (in Input) ready(v *Verdict, changes []Change) (checks []Check) {
	cluster, newMinor := changes[0].Cluster, slices.ContainsFunc(changes, Change.ChangesMinor)
	r, linted := in.Readiness[cluster]
	if slices.Contains(in.Guessed, cluster) {
		v.leave(in, Unchecked{cluster, fmt.Sprintf("%s looks like a cluster's version, but the config does not say so, and only the step was judged; `nextminor init` proposes a config", changes[0].Pos)})
		return nil
	} else if !linted {
		return []Check{{Rule: GateCoverage, Outcome: Block, Message: "its manifests were not checked"}}
	}
	for _, f := range r.Findings {
		switch {
		case f.Rule == finding.AddonUnknown:
			v.leave(in, Unchecked{cluster, f.Message})
		case f.Severity != finding.Error, newMinor && isGap(f, r.Gaps):
		case f.New || newMinor && slices.Contains(namesTheTarget, f.Rule):
			v.Findings = append(v.Findings, f)
			checks = append(checks, Check{Rule: GateFindings, Outcome: Block, Message: fmt.Sprintf("%s: %s: %s", f.Pos, f.Rule, f.Message)})
		}
	}
	var unread []finding.Root
	for _, root := range r.Gaps {
		if root.Status == finding.Partial || !newMinor {
			v.leave(in, Unchecked{cluster, gapMessage(root)})
		} else {
			unread = append(unread, root)
		}
	}
	checks = append(checks, blockOn(unread)...)
	for _, c := range changes {
		_, existed := named(in.Base, cluster)
		if c.Kind == config.PromoteCluster && c.From == "" && existed {
			v.leave(in, Unchecked{cluster, "its version on the base is not known, so the size of the step was not judged"})
		}
	}
	if dropped := strings.Join(r.Dropped, ", "); dropped != "" && r.Objects == 0 && newMinor {
		checks = append(checks, Check{Rule: GateCoverage, Outcome: Block, Message: "the change takes all its manifests out of the config (" + dropped + "); make them two changes"})
	} else if dropped != "" {
		v.leave(in, Unchecked{cluster, "the change's config no longer lists " + dropped + " for it, so that was not checked"})
	}
	switch {
	case len(checks) > 0:
	case r.Objects == 0:
		v.leave(in, Unchecked{cluster, "none of its manifests was found"})
	default:
		checks = append(checks, Check{Rule: GateFindings, Outcome: Pass, Message: "it is ready: nothing stands in the way in " + words.Count(r.Objects, "object")})
	}
	return checks
}

// blockOn has a check for each root, but one for all that a single run online would mend.
func blockOn(unread []finding.Root) (checks []Check) {
	var uncached []finding.Root
	for _, root := range unread {
		if strings.Contains(root.Reason, finding.NotCached) {
			uncached = append(uncached, root)
		} else {
			checks = append(checks, Check{Rule: GateCoverage, Outcome: Block, Message: gapMessage(root) + "; mend that, or ignore it with a reason in the base's config"})
		}
	}
	if len(uncached) == 0 {
		return checks
	}
	message := gapMessage(uncached[0])
	if len(uncached) > 1 {
		message += fmt.Sprintf(", like %s that `nextminor lint` lists", words.Count(len(uncached)-1, "more root"))
	}
	return append(checks, Check{Rule: GateCoverage, Outcome: Block, Message: message + "; run once without --offline, or ignore that with a reason in the base's config"})
}

func gapMessage(root finding.Root) string {
	what := map[finding.Status]string{finding.Partial: " was read only in part", finding.Unrendered: " was not rendered", finding.Failed: " failed to render"}[root.Status]
	if strings.Contains(root.Reason, what) {
		what = ""
	}
	return root.Path + what + ": " + root.Reason
}

// isGap reports whether a finding only repeats that a root failed.
func isGap(f finding.Finding, gaps []finding.Root) bool {
	return (f.Rule == finding.RenderFailed || f.Rule == finding.InvalidManifest) &&
		slices.ContainsFunc(gaps, func(root finding.Root) bool {
			return root.Status == finding.Failed && slices.Contains(f.Roots, root.Path)
		})
}
