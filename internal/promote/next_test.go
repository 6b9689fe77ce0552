package promote

import (
	"fmt"
	"testing"

	"github.com/nextminor/nextminor/internal/fleet"
	"github.com/nextminor/nextminor/internal/manifest"
)

func TestNext(t *testing.T) {
	rules := change(t, "autoPromote: true", "dev 1.34", "dev 1.34").Environments
	for all, want := range map[string]string{
		"dev 1.35 a=1.35, prod 1.34 a=1.33":                 "nodes [prod] 1.34;",
		"dev 1.35 a=1.34, prod 1.35 a=1.34":                 "",
		"dev 1.36.2, prod-a v1.35.1, prod-b 1.34, lab 1.30": "cluster [prod-a] v1.36.2;cluster [prod-b] 1.35;",
		"dev-a 1.36, dev-b 1.35, prod-a 1.34, prod-b 1.34":  "cluster [prod-a prod-b] 1.35;",
		"dev 1.35.3-gke.7, prod 1.35.1-gke.2":               "cluster [prod] 1.35.3-gke.7;",
		"dev 1.35.3, prod 1.35":                             "",
		"dev 1.35, prod 1.34.1":                             "", // no patch of 1.35 is named
		"dev-a 1.35, dev-b ?, prod 1.34":                    "",
		"dev 1.35 a=?, prod 1.35 a=1.34":                    "",
	} {
		found, got := clusters(all), ""
		for _, step := range Next(rules, found) {
			got += fmt.Sprintf("%s %v %s;", step.Kind, step.Clusters, step.Edits[0].Text)
		}
		if got != want {
			t.Errorf("%s gives %q, want %q", all, got, want)
		}
	}
}

func TestAnEditChangesOnlyItsValue(t *testing.T) {
	for _, c := range []struct {
		text   string
		column int
		want   string
	}{
		{"\ufeffv = \"1.34\" # was 1.34\r\nw = 1.34", 6, "\ufeffv = \"1.35\" # was 1.34\r\nw = 1.34"},
		{`v = {é = "1.34", b = "1.34"}`, 23, `v = {é = "1.34", b = "1.35"}`},
		{"v: {a: 1.34.1, b: 11.34, c: 1.34}", 0, "v: {a: 1.34.1, b: 11.34, c: 1.35}"},
		{"v: *anchor", 0, ""},
	} {
		got, ok := Edit{fleet.Declared{Text: "1.34", Pos: manifest.Position{Line: 1}, Column: c.column}, "1.35"}.Apply(c.text)
		if ok != (c.want != "") || ok && got != c.want {
			t.Errorf("%q became %q", c.text, got)
		}
	}
}
