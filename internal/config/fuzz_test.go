package config

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func FuzzParseKey(f *testing.F) {
	for _, seed := range []string{"a.b", `labels."a.b/c"`, "pools[0]['x y']", `"\x00".''`, "a..b", "[", `"\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if key, err := ParseKey(text); err == nil {
			if again, err := ParseKey(key.String()); err != nil || !slices.Equal(key, again) || len(key) == 0 {
				t.Errorf("%q gives %q, which reads back as %q, %v", text, []string(key), []string(again), err)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		stage(`soak: 2d1h, evidence: deployments, windows: [{days: [mon], from: "23:00", to: "1:00", timezone: Asia/Tokyo}]`),
		cluster("version: {file: a, key: b}, nodePools: [{name: p, rotation: {strategy: surge}}]"), "ignore: [{rule: '*', path: a, reason: r, until: 2027-01-01}]",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		cfg, err := Parse("c", []byte(text))
		if err != nil && !strings.HasPrefix(err.Error(), "c:") {
			t.Errorf("the error names no line: %v", err)
		}
		for _, e := range cfg.Environments {
			for _, w := range e.Windows {
				if _, closes := w.Around(time.Unix(1e9, 0)); closes.Unix() <= 1e9 {
					t.Errorf("%+v has closed already", w)
				}
			}
			if e.Soak < 0 || e.MaxReportGap <= 0 {
				t.Errorf("%q gives %+v", text, e)
			}
		}
	})
}
