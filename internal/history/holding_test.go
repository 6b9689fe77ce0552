package history

import (
	"strings"
	"testing"
)

func TestHolding(t *testing.T) {
	// From the newest: x holds, - does not, and a capital or = is a suspect commit.
	for story, want := range map[string]int{"x": 1, "xxxx": 4, "xxX--": 3, "xxxxx----": 5, "xX=xxx": 2, "xXxxX-": 5, "x-": 1} {
		var commits []Commit
		for _, letter := range story {
			commits = append(commits, Commit{ID: string(letter)})
		}
		got, err := Holding(commits, func(c Commit) bool { return c.ID == "X" || c.ID == "=" }, func(c Commit) (bool, error) { return strings.EqualFold(c.ID, "x"), nil })
		if got != want || err != nil {
			t.Errorf("%s: got %d, %v", story, got, err)
		}
	}
}
