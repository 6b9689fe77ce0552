package lint

import (
	"fmt"
	"strings"

	"github.com/nextminor/nextminor/internal/deprecations"
	"github.com/nextminor/nextminor/internal/finding"
	"github.com/nextminor/nextminor/internal/kube"
)

// Target is the version that the user asked for. The zero value is none.
type Target struct {
	Version kube.Version
	// Next asks for the minor after each cluster's own.
	Next bool
}

// ParseTarget reads a version, "next" or "". It refuses a version that the data cannot judge.
func ParseTarget(text string, table *deprecations.Table) (Target, error) {
	if text == "" || text == "next" {
		return Target{Next: text == "next"}, nil
	}
	version, err := kube.Parse(text)
	switch {
	case err != nil:
		return Target{}, err
	case version.Minor < table.Oldest():
		return Target{}, fmt.Errorf("%q means Kubernetes 1.%d, and the data starts at %s", text, version.Minor, table.Oldest())
	case version.Minor > table.Newest()+1:
		return Target{}, fmt.Errorf("%q is too far past the data, which ends at %s (%s); upgrade nextminor, or pass newer data with --policies",
			text, table.Newest(), table.Date())
	}
	return Target{Version: version}, nil
}

func (t Target) isSet() bool { return t.Next || t.Version.Known() }

// versions gives each cluster a version for one pass. "" stands for what no cluster deploys.
type versions map[string]kube.Version

// currentOf is the version that a cluster has: the declared one, or else what it was seen to run.
// In a repository with no cluster, the running one has the name "".
func (sv *survey) currentOf(name string) kube.Version {
	if c := sv.cluster(name); c != nil && c.Version.Version.Known() {
		return c.Version.Version
	}
	if sv.in.Live != nil && sv.liveCluster().Name == name && (name != "" || len(sv.clusters) == 0) {
		return sv.in.Live.Version
	}
	return kube.Version{}
}

// withinData gives the nearest version that the data can judge.
func (sv *survey) withinData(version kube.Version) kube.Version {
	table := sv.in.Knowledge.APIs
	if within := min(max(version.Minor, table.Oldest()), table.Newest()+1); within != version.Minor {
		return kube.Version{Minor: within}
	}
	return version
}

// versionsFor applies a target to the fleet. What no cluster deploys gets the newest of the results.
func (sv *survey) versionsFor(target Target) versions {
	table, all := sv.in.Knowledge.APIs, versions{}
	of := func(name string) kube.Version {
		version := sv.currentOf(name)
		switch {
		case target.Version.Known():
			version = target.Version
		case !version.Known():
			version = kube.Version{Minor: table.Newest()}
		case target.Next:
			version = kube.Version{Minor: version.Minor + 1}
		}
		return sv.withinData(version)
	}
	for _, c := range sv.clusters {
		version := of(c.Name)
		if all[c.Name] = version; version.Minor > all[""].Minor {
			all[""] = version
		}
	}
	switch {
	case target.Version.Known():
		all[""] = target.Version
	case !all[""].Known():
		all[""] = of("")
	}
	return all
}

// targets says which versions were checked.
func (a *analysis) targets() []finding.Target {
	if len(a.clusters) == 0 {
		return []finding.Target{{Current: a.currentOf(""), Version: a.versions[""], Next: a.next[""].Minor}}
	}
	var targets []finding.Target
	for _, c := range a.clusters {
		if c.chosen {
			targets = append(targets, finding.Target{Cluster: c.Name, Current: a.currentOf(c.Name), Version: a.versions[c.Name], Next: a.next[c.Name].Minor})
		}
	}
	return targets
}

// versionNotes says where a version was assumed, and where the data ends.
func (a *analysis) versionNotes() []string {
	table := a.in.Knowledge.APIs
	var notes, unknown, beyond []string
	pastData := a.versions[""].Minor > table.Newest()
	for _, c := range a.clusters {
		switch declared := a.currentOf(c.Name); {
		case !c.chosen, a.in.Target.Version.Known():
		case !declared.Known():
			unknown = append(unknown, c.Name)
		case declared.Minor < table.Oldest() || declared.Minor > table.Newest()+1:
			beyond = append(beyond, fmt.Sprintf("%s (%s, checked as %s)", c.Name, declared, a.versions[c.Name]))
		}
	}
	switch running := a.currentOf(""); {
	case len(a.clusters) > 0, a.in.Target.Version.Known():
	case !running.Known():
		notes = append(notes, fmt.Sprintf("No cluster was found, so the target is the newest known minor, %s. Choose another with --target.", table.Newest()))
	case a.withinData(running) != running:
		beyond = append(beyond, fmt.Sprintf("the live cluster (%s, checked as %s)", running, a.versions[""]))
	}
	if len(unknown) > 0 {
		notes = append(notes, fmt.Sprintf("No version is known for %s, so the target there is the newest known minor, %s. `nextminor fleet` says why.",
			strings.Join(unknown, ", "), table.Newest()))
	}
	if len(beyond) > 0 {
		notes = append(notes, "The data does not reach the version of "+strings.Join(beyond, ", ")+".")
	}
	if pastData {
		notes = append(notes, fmt.Sprintf("The data ends at %s (%s). For %s it holds only the removals that were announced by then.",
			table.Newest(), table.Date(), table.Newest()+1))
	}
	if len(a.fleet.Candidates) > 0 && len(a.fleet.Clusters) == 0 {
		notes = append(notes, "Some Terraform modules that are not in the repository take what looks like a Kubernetes version; `nextminor init` proposes a config for them.")
	}
	return notes
}
