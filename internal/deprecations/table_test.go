package deprecations

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/nextminor/nextminor/internal/finding"
	"github.com/nextminor/nextminor/internal/kube"
	"github.com/nextminor/nextminor/internal/manifest"
	"github.com/nextminor/nextminor/internal/words"
	"github.com/nextminor/nextminor/policies"
)

func builtIn(t testing.TB) *Table {
	t.Helper()
	table, err := Load(policies.FS)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func read(t testing.TB, text string) []manifest.Object {
	t.Helper()
	stream := manifest.Read("in.yaml", []byte(strings.TrimPrefix(text, "\n")))
	if len(stream.Problems) > 0 || len(stream.Objects) == 0 {
		t.Fatalf("cannot read the test's input: %v\n%s", stream.Problems, text)
	}
	return stream.Objects
}

func fieldExamples(t testing.TB) []manifest.Document {
	t.Helper()
	data, err := os.ReadFile("testdata/fields.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return manifest.Documents("fields.yaml", data)
}

// object is the smallest object of an API, written as "apps/v1 Deployment".
func object(t testing.TB, api string) manifest.Object {
	t.Helper()
	apiVersion, kind, _ := strings.Cut(api, " ")
	return read(t, fmt.Sprintf("{apiVersion: %q, kind: %s, metadata: {name: web}}", apiVersion, kind))[0]
}

// brief gives findings as "LINE RULE SEVERITY [REPLACEMENT] [FIELD]", with "; " between them.
func brief(findings []finding.Finding) string {
	var lines []string
	for _, f := range slices.SortedFunc(slices.Values(findings), finding.Compare) {
		lines = append(lines, words.Sentences(fmt.Sprint(f.Pos.Line), string(f.Rule), string(f.Severity), f.Replacement, f.Field))
	}
	return strings.Join(lines, "; ")
}

// scenario is a file of objects, and the brief of its findings at a target.
type scenario struct {
	name   string
	target kube.Minor
	input  string
	want   string
}

func runScenarios(t *testing.T, scenarios []scenario) {
	table := builtIn(t)
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			objects := read(t, s.input)
			var all []finding.Finding
			for _, o := range objects {
				findings, _ := table.Check(o, s.target, CollectCRDs(objects))
				all = append(all, findings...)
			}
			if got := brief(all); got != s.want {
				t.Errorf("got  %s\nwant %s\n%+v", got, s.want, all)
			}
		})
	}
}

func TestServed(t *testing.T) {
	table := builtIn(t)
	for _, c := range []struct {
		target kube.Minor
		entry  string
		want   bool
	}{
		{16, "apps/v1/Scale", true},
		{16, "apps/v1beta2", false},
		{20, "policy/v1/PodDisruptionBudget", false},
		{21, "policy/v1/PodDisruptionBudget", true},
		{26, "flowcontrol.apiserver.k8s.io/v1beta3", true},
		{33, "resource.k8s.io/v1beta2", false},
		{table.Newest() + 1, "v1/Pod", true},
	} {
		if got := slices.Contains(table.Served(c.target), c.entry); got != c.want {
			t.Errorf("%s serves %s: %t, want %t", c.target, c.entry, got, c.want)
		}
	}
}

func TestEveryReplacementIsServedAndEveryFindingHasAHint(t *testing.T) {
	table := builtIn(t)
	for api := range table.apis {
		o := object(t, api.String())
		for target := table.Oldest(); target <= table.Newest()+1; target++ {
			findings, judged := table.Check(o, target, nil)
			if !judged {
				t.Errorf("%s is not judged at %s", api, target)
			}
			for _, f := range findings {
				next := table.apis[kube.API{APIVersion: f.Replacement, Kind: api.Kind}]
				if f.Replacement != "" && (next == nil || next.API == api || !next.servedByDefault(target)) {
					t.Errorf("%s at %s is to be replaced by %s", api, target, f.Replacement)
				}
				if !strings.HasSuffix(f.Hint, ".") {
					t.Errorf("%s at %s has the hint %q", api, target, f.Hint)
				}
			}
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		builtIn(b)
	}
}

func BenchmarkCheck(b *testing.B) {
	table, o := builtIn(b), read(b, `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {a: b}}
spec:
  template:
    metadata: {annotations: {prometheus.io/scrape: "true"}}
    spec:
      nodeSelector: {kubernetes.io/os: linux}
      containers: [{name: web, image: web}]
      volumes: [{name: a, emptyDir: {}}, {name: b, configMap: {name: b}}]
`)[0]
	for b.Loop() {
		if findings, _ := table.Check(o, 34, nil); len(findings) > 0 {
			b.Fatal(findings)
		}
	}
}
