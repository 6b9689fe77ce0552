package evidence

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"
)

const good = `{"cluster": "dev", "time": "2026-12-01T10:00:00Z", "healthy": true, "version": "1.30", "nodePools": {"a": ["1.30.2"]}}`

func file(reports ...string) string {
	return "{\"schemaVersion\": 1, \"reports\": [\n" + strings.Join(reports, ",\n") + "]}"
}

func TestSpellingsGiveTheSameReport(t *testing.T) {
	want := []Report{{Cluster: "dev", Time: time.Date(2026, 12, 1, 10, 0, 0, 0, time.UTC), Healthy: true, Version: "1.30", NodePools: map[string][]string{"a": {"1.30.2"}}}}
	for _, text := range []string{
		file(good), "\ufeff" + strings.ReplaceAll(file(good), "\n", "\r\n\t"),
		file(strings.NewReplacer(`"1.30"`, "1.30", `["1.30.2"]`, `"1.30.2"`, "true", `"true", "job": 7`).Replace(good)),
	} {
		if got, err := Parse("e.json", []byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
}

func TestABadReportIsKeptWithItsCause(t *testing.T) {
	for old, want := range map[[2]string]string{
		{`"healthy"`, `"healty"`}:  "e.json:3: the report has no healthy",
		{"true", "1"}:              "e.json:3: healthy must be true or false",
		{"T10:00:00Z", ""}:         `e.json:3: "2026-12-01" is not a time`,
		{`"1.30"`, `"latest"`}:     `e.json:3: "latest" is not a Kubernetes version`,
		{`"version"`, `"v"`}:       "e.json:3: the report has no version",
		{`{"a": ["1.30.2"]}`, `7`}: "e.json:3: nodePools must be a map by name",
	} {
		got, err := Parse("e.json", []byte(file(good, strings.Replace(good, old[0], old[1], 1))))
		if err != nil || len(got) != 2 || got[0].Unreadable != "" || !strings.HasPrefix(got[1].Unreadable, want) {
			t.Errorf("%v gives %+v, %v; want %s", old, got, err, want)
		}
	}
}

func TestABadFileNamesItsLine(t *testing.T) {
	for _, text := range []string{"", "[]", `{"reports": []}`, `{"schemaVersion": 2, "reports": []}`, `{"schemaVersion": 1}`, `{"schemaVersion": 1, "reports": [`} {
		if _, err := Parse("e.json", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), "e.json:1: ") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestAppendLosesNothing(t *testing.T) {
	name := filepath.Join(t.TempDir(), "e.json")
	report := Report{Cluster: "dev", Time: time.Unix(1e9, 0).UTC(), Healthy: true, Version: "1.30.1", Addons: map[string]string{"a": "1"}, Findings: []Finding{{"r", "error", "m", "1.31", "<live>/helm/shop/web"}}}
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			if err := Append(name, report); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	data, _ := os.ReadFile(name)
	if got, err := Parse(name, data); err != nil || len(got) != 8 || !reflect.DeepEqual(got[7], report) {
		t.Errorf("got %+v, %v", got, err)
	}
	for text, fails := range map[string]bool{file(`{"job": "theirs"}`): false, `{"theirs":`: true} {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		err := Append(name, report)
		if data, _ = os.ReadFile(name); (err != nil) != fails || !strings.Contains(string(data), "theirs") {
			t.Errorf("%s became %s: %v", text, data, err)
		}
	}
}
