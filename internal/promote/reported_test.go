package promote

import (
	"slices"
	"testing"
	"time"

	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/evidence"
)

const soakRules = `evidence: deployments, soak: 48h, reporters: ["reporter[bot]"]`

func unhealthy(r *evidence.Report) { r.Healthy, r.Problems = false, []string{"2 nodes are not Ready"} }

func stranger(r *evidence.Report) { r.Reporters = append(r.Reporters, "github-actions[bot]") }

// Each link is a failure that another gate has had.
func TestSoakOnReports(t *testing.T) {
	for name, c := range map[string]struct {
		reports    [][]evidence.Report
		want, says string
	}{
		"a whole soak": {[][]evidence.Report{hourly(48, 0, "1.35.2")}, "pass", "healthy on 1.35.2 for at least 48h"},
		"part of one":  {[][]evidence.Report{hourly(31, 0, "1.35.2")}, "wait gate-soak", "for 31h of 48h; this passes at 2026-12-04 05:00 UTC"},
		// https://github.com/akuity/kargo/pull/3731
		"only time on the version counts": {[][]evidence.Report{hourly(99, 11, "1.34.1"), hourly(10, 0, "1.35.2")}, "wait gate-soak", "10h of 48h;"},
		"to the last report, not to now":  {[][]evidence.Report{hourly(48, 1, "1.35.2")}, "wait gate-soak", "47h of 48h; this passes with its next healthy report"},
		// https://github.com/akuity/kargo/issues/4238
		"dev has gone on": {
			[][]evidence.Report{hourly(60, 5, "1.35.2"), hourly(4, 3, "1.36.0", unhealthy), hourly(2, 0, "1.36.0")}, "pass", "has gone on to 1.36.0",
		},
		"dev has gone on too soon": {[][]evidence.Report{hourly(9, 5, "1.35.2"), hourly(4, 3, "1.36.0", unhealthy), hourly(2, 0, "1.36.0")}, "wait gate-soak", "2h of 48h"},
		"dev rolled back":          {[][]evidence.Report{hourly(60, 5, "1.35.2"), hourly(4, 0, "1.34.1")}, "wait gate-evidence", "still runs 1.34.1"},
		"and came again":           {[][]evidence.Report{hourly(60, 5, "1.35.2"), hourly(4, 3, "1.34.1"), hourly(2, 0, "1.36.0")}, "wait gate-soak", "2h of 48h"},
		// https://github.com/akuity/kargo/issues/41
		"healthy before the rollout": {[][]evidence.Report{hourly(99, 0, "1.34.1")}, "wait gate-evidence", "still runs 1.34.1"},
		"one bad report": {
			[][]evidence.Report{hourly(99, 6, "1.35.2"), hourly(5, 5, "1.35.2", unhealthy), hourly(4, 0, "1.35.2")}, "wait gate-soak", "since it was unhealthy at 2026-12-03 07:00",
		},
		"a bad report at the same moment": {[][]evidence.Report{hourly(0, 0, "1.35.2", unhealthy), hourly(99, 0, "1.35.2")}, "wait gate-evidence", "2 nodes are not Ready"},
		"a gap":                           {[][]evidence.Report{hourly(99, 8, "1.35.2"), hourly(5, 0, "1.35.2")}, "wait gate-soak", "since a gap of 3h"},
		"a gap at the limit":              {[][]evidence.Report{hourly(5, 0, "1.35.2"), hourly(99, 7, "1.35.2")}, "pass", ""},
		"another cluster of that name": {
			[][]evidence.Report{hourly(99, 6, "1.35.2"), hourly(5, 0, "1.35.2", func(r *evidence.Report) { r.ClusterUID = "b" })}, "wait gate-soak", "was replaced",
		},
		"missing": {nil, "wait gate-evidence", "is missing"},
		// https://github.com/argoproj-labs/gitops-promoter/issues/445
		"under another name":        {[][]evidence.Report{hourly(99, 0, "1.35.2", func(r *evidence.Report) { r.Cluster = "Dev" })}, "wait gate-evidence", "no recent report names that cluster"},
		"stale":                     {[][]evidence.Report{hourly(99, 3, "1.35.2")}, "wait gate-evidence", "is stale: its last report is 3h old"},
		"from the future":           {[][]evidence.Report{hourly(1, -99, "1.35.2")}, "wait gate-soak", "1h of 48h"},
		"untrusted":                 {[][]evidence.Report{hourly(99, 0, "1.35.2", stranger)}, "wait gate-evidence", "is untrusted: it comes from github-actions[bot]"},
		"a stranger fills a gap":    {[][]evidence.Report{hourly(99, 9, "1.35.2"), hourly(8, 2, "1.35.2", stranger), hourly(1, 0, "1.35.2")}, "wait gate-soak", "a gap of 8h"},
		"a stranger breaks nothing": {[][]evidence.Report{hourly(99, 0, "1.35.2"), hourly(0, 0, "1.35.2", stranger, unhealthy)}, "pass", ""},
		"unreadable":                {[][]evidence.Report{hourly(99, 0, "1.35.2"), {{Unreadable: "e.json:3: no cluster"}}}, "wait gate-evidence", "is unreadable: e.json:3"},
		"unreadable within the run": {
			[][]evidence.Report{hourly(99, 6, "1.35.2"), hourly(5, 5, "1.35.2", func(r *evidence.Report) { r.Unreadable = "x" }), hourly(4, 0, "1.35.2")}, "wait gate-soak", "an unreadable report",
		},
	} {
		t.Run(name, func(t *testing.T) {
			in := change(t, soakRules, "dev 1.35, prod 1.34", "dev 1.35, prod 1.35")
			in.Evidence.Reports = slices.Concat(c.reports...)
			expect(t, in, c.want, c.says)
		})
	}
}

func TestNodesThatFollowTheControlPlaneNeedEvidenceToo(t *testing.T) {
	for name, c := range map[string]struct {
		dev        string
		pools      map[string][]string
		want, says string
	}{
		"rotated":               {"a=same", map[string][]string{"a": {"1.35.2"}}, "pass", "nodes at 1.35.2"},
		"half rotated":          {"a=same", map[string][]string{"a": {"1.34.1", "1.35.2"}}, "wait gate-evidence", "still runs nodes at 1.34.1"},
		"not reported":          {"a=same", nil, "wait gate-evidence", "is incomplete"},
		"one pool of two":       {"a=same b=same", map[string][]string{"a": {"1.35.2"}, "b": {"1.34.1"}}, "wait gate-evidence", "still runs"},
		"the other is pinned":   {"a=same b=1.34", map[string][]string{"a": {"1.35.2"}, "b": {"1.34.1"}}, "pass", "nodes at 1.35.2"},
		"and this one is stale": {"a=same b=1.34", map[string][]string{"a": {"1.34.1"}, "b": {"1.34.1"}}, "wait gate-evidence", "still runs"},
		"no pool is declared":   {"", nil, "pass", ""},
	} {
		t.Run(name, func(t *testing.T) {
			in := change(t, soakRules, "dev 1.35 "+c.dev+", prod 1.34 a=same", "dev 1.35 "+c.dev+", prod 1.35 a=same")
			in.Evidence.Reports = hourly(48, 0, "1.35.2", func(r *evidence.Report) { r.NodePools = c.pools })
			expect(t, in, c.want, c.says)
		})
	}
}

func TestNodesImagesAndAddonsNeedTheirOwnEvidence(t *testing.T) {
	const rules, dev = soakRules + ", promote: [cluster, nodes, images, addons]", "dev 1.35 a=1.35 a@2 +x=2.0.0, "
	done := func(r *evidence.Report) {
		r.NodePools, r.Images, r.Addons = map[string][]string{"b": {"v1.35.2"}}, map[string][]string{"b": {"2"}}, map[string]string{"x": "2.0.1"}
	}
	halfway := func(r *evidence.Report) {
		r.NodePools, r.Images, r.Addons = map[string][]string{"b": {"v1.35.2", "v1.34.1"}}, map[string][]string{"b": {"1", "2"}}, map[string]string{"x": "1.0.0"}
	}
	for _, after := range []string{"prod 1.35 a=1.35 a@1 +x=1.0.0", "prod 1.35 a=1.34 a@2 +x=1.0.0", "prod 1.35 a=1.34 a@1 +x=2.0.0"} {
		in := change(t, rules, dev+"prod 1.35 a=1.34 a@1 +x=1.0.0", dev+after)
		in.Evidence.Reports = hourly(48, 0, "1.35.2")
		expect(t, in, "wait gate-evidence", "is incomplete")
		in.Evidence.Reports = hourly(48, 0, "1.35.2", halfway)
		expect(t, in, "wait gate-evidence", "still runs")
		in.Evidence.Reports = hourly(48, 0, "1.35.2", done)
		expect(t, in, "pass")
	}
	in := change(t, rules, dev+"prod 1.34", dev+"prod 1.35")
	in.Evidence.Reports = hourly(48, 0, "1.35.2", halfway)
	expect(t, in, "pass")
}

// https://github.com/akuity/kargo/issues/4586: the end of a soak raised no event.
func TestAVerdictSaysWhenToLookAgain(t *testing.T) {
	in := change(t, soakRules, "dev 1.35, prod 1.34", "dev 1.35, prod 1.35")
	in.Evidence.Reports = hourly(48, 0, "1.35.2")
	in.Now = expect(t, in, "pass").RecheckAt
	expect(t, in, "wait gate-evidence", "stale")

	in = change(t, "soak: 48h", "dev 1.35, prod 1.34", "dev 1.35, prod 1.35")
	expect(t, in, "wait gate-evidence", "its history was not read")
	in.Landed = []Landed{{Need: in.Needs(config.Merged)[0], Since: now.Add(-90 * time.Minute)}}
	in.Now = expect(t, in, "wait gate-soak", "1h30m of 48h").RecheckAt
	expect(t, in, "pass")
	in.Now = in.Now.Add(-time.Second)
	expect(t, in, "wait gate-soak")
}

func TestWindows(t *testing.T) {
	for windows, want := range map[string]string{
		`{days: [thu], from: "12:00", to: "12:01"}`: "",
		`{days: [wed], from: "22:00", to: "12:01"}`: "",
		`{days: [thu]}`: "",
		`{days: [thu], from: "09:00", to: "12:00"}`:              "2026-12-10T09:00:00Z",
		`{days: [mon]}, {days: [sat]}`:                           "2026-12-05T00:00:00Z",
		`{from: "09:00", to: "17:00", timezone: Asia/Tokyo}`:     "2026-12-04T00:00:00Z",
		`{from: "06:00", to: "08:00", timezone: America/Bogota}`: "",
	} {
		in := change(t, "windows: ["+windows+"]", "dev 1.35, prod 1.34", "dev 1.35, prod 1.35")
		if want == "" {
			in.Now = expect(t, in, "pass").RecheckAt
			expect(t, in, "wait gate-window")
		} else if at := expect(t, in, "wait gate-window").RecheckAt; at.Format(time.RFC3339) != want {
			t.Errorf("%s opens at %s, want %s", windows, at, want)
		}
	}
}
