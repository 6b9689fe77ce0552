package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
)

// gate times two changes that bump nothing: one that the diff alone shows to be harmless, and one that takes rendering.
func (b bench) gate(string) (string, error) {
	dir, err := b.generateFleet(30)
	if err != nil {
		return "", err
	}
	warm, edits := filepath.Join(b.scratch, "warm"), 0
	if _, err := b.nextminor(dir, warm, "lint", "--fail-on=never"); err != nil {
		return "", err
	}
	after := func(file, start string) func() (sample, error) {
		return func() (sample, error) {
			edits++
			if err := reset(dir); err != nil {
				return sample{}, err
			}
			if err := write(dir, map[string]string{file: start + fmt.Sprintln(edits)}); err != nil {
				return sample{}, err
			}
			return b.nextminor(dir, warm, "gate", "--base=HEAD")
		}
	}
	medians, err := b.medians(
		func() (sample, error) { return b.lint(dir) },
		after("apps/team-0/app-2/base/deployment.yaml", deployment(2)+"  minReadySeconds: "),
		after("apps/team-0/app-1/values.yaml", "labels: {team: a}\nbudget: true\nreplicas: "),
	)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("with no bump, a warm gate costs %.2f times a full lint after an edit of a workload, %.2f after one of values (%s and %s against %s)",
		medians[1].over(medians[0]), medians[2].over(medians[0]), medians[1], medians[2], medians[0]), nil
}

func reset(dir string) error { return exec.Command("git", "-C", dir, "reset", "-q", "--hard").Run() }
