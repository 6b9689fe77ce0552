package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nextminor/nextminor/internal/cli"
)

// TestCases runs fixtures/lint. Each case is copied out first, so that it is a tree of its own.
func TestCases(t *testing.T) {
	cases, err := filepath.Glob("../../fixtures/lint/*/expected.txt")
	if err != nil || len(cases) == 0 {
		t.Fatal("no cases", err)
	}
	for _, expected := range cases {
		t.Run(filepath.Base(filepath.Dir(expected)), func(t *testing.T) {
			target, want, wantCode := readExpected(t, expected)
			enterCopy(t, filepath.Join(filepath.Dir(expected), "input"))
			out, code := call(t, "lint", "--offline", "--output=json", "--target", target)
			if code != wantCode {
				t.Fatalf("exit %d, want %d\n%s", code, wantCode, out)
			}
			if code == cli.ExitUsage {
				return
			}
			var report lintJSON
			if err := json.Unmarshal([]byte(out), &report); err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, f := range report.Findings {
				if isAdvice(f.Rule, f.Severity) {
					continue
				}
				line := strings.TrimSpace(fmt.Sprintf("%s:%d %s %s %s", f.File, f.Line, f.Rule, f.Severity, f.Replacement))
				if anyLine := fmt.Sprintf("%s:* %s %s", f.File, f.Rule, f.Severity); slices.Contains(want, anyLine) {
					line = anyLine
				}
				got = append(got, line)
			}
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Errorf("got  %q\nwant %q", got, want)
			}
		})
	}
}

func readExpected(t *testing.T, name string) (target string, findings []string, code int) {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		switch fields := strings.Fields(line); {
		case len(fields) == 0 || fields[0] == "#":
		case fields[0] == "target":
			target = fields[1]
		case fields[0] == "exit":
			code = cli.ExitUsage
		default:
			if findings = append(findings, strings.Join(fields, " ")); fields[2] == "error" {
				code = cli.ExitFindings
			}
		}
	}
	slices.Sort(findings)
	return target, findings, code
}

func enterCopy(t *testing.T, dir string) {
	t.Helper()
	copied := t.TempDir()
	if err := os.CopyFS(copied, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(copied)
}
