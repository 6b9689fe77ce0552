package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/nextminor/nextminor/internal/kube"
	"github.com/nextminor/nextminor/internal/matrix"
)

const start kube.Minor = 30

const (
	maxAddons = 4
	lines     = 5
)

// model is a small matrix, with an oracle that shares no code with the planner. Add-on i is named ai, and has the lines 1.0 to 1.4.
type model struct {
	addons []modelAddon
	rules  []modelRule
}

type modelAddon struct {
	stepwise, onlyTested bool
	oldest, newest       [lines]kube.Minor
}

// modelRule says that lines from..to of owner need lines low..high of other.
type modelRule struct {
	owner, from, to, other, low, high int
	soft                              bool
}

type modelState struct {
	minor kube.Minor
	at    [maxAddons]int
}

func drawModel(t *rapid.T, withWarnings bool) model {
	var m model
	maybe := func() bool { return withWarnings && rapid.IntRange(0, 3).Draw(t, "soft") == 3 }
	for range rapid.IntRange(1, maxAddons).Draw(t, "addons") {
		a := modelAddon{stepwise: rapid.Bool().Draw(t, "stepwise"), onlyTested: maybe()}
		for line := range lines {
			a.oldest[line] = start + kube.Minor(line-rapid.IntRange(1, 3).Draw(t, "back"))
			a.newest[line] = max(a.oldest[line], start+kube.Minor(line+rapid.SampledFrom([]int{0, 1, 0, 2, -1}).Draw(t, "ahead")))
		}
		m.addons = append(m.addons, a)
	}
	addon, line := rapid.IntRange(0, len(m.addons)-1), rapid.IntRange(0, lines-1)
	for range rapid.IntRange(0, 4).Draw(t, "rules") {
		r := modelRule{owner: addon.Draw(t, "owner"), other: addon.Draw(t, "other"), from: line.Draw(t, "from"), low: line.Draw(t, "low"), soft: maybe()}
		if r.to, r.high = max(r.from, line.Draw(t, "to")), max(r.low, lines-1-line.Draw(t, "high")); r.owner != r.other {
			m.rules = append(m.rules, r)
		}
	}
	return m
}

func (m model) files() fstest.MapFS {
	files := fstest.MapFS{}
	for i, a := range m.addons {
		var text strings.Builder
		fmt.Fprintf(&text, "format: 1\nupgrade: {oneMinorAtATime: %t, source: s}\nkubernetes:\n- claim: %s\n  source: s\n  versions:\n",
			a.stepwise, map[bool]string{true: "tested", false: "supported"}[a.onlyTested])
		for line := range lines {
			fmt.Fprintf(&text, "    '1.%d': %s-%s\n", line, a.oldest[line], a.newest[line])
		}
		text.WriteString("conflicts:\n")
		for _, r := range m.rules {
			if r.owner == i {
				fmt.Fprintf(&text, "- {with: a%d, strength: %s, source: s, needs: {'>=1.%d <=1.%d': '>=1.%d <=1.%d'}}\n",
					r.other, map[bool]string{true: "tested", false: "required"}[r.soft], r.from, r.to, r.low, r.high)
			}
		}
		files[fmt.Sprintf("addons/a%d.yaml", i)] = &fstest.MapFile{Data: []byte(text.String())}
	}
	return files
}

func (m model) errors(s modelState) (all []string) {
	for i, a := range m.addons {
		if !a.onlyTested && s.minor < a.oldest[s.at[i]] {
			all = append(all, fmt.Sprint("new ", i))
		} else if !a.onlyTested && s.minor > a.newest[s.at[i]] {
			all = append(all, fmt.Sprint("old ", i))
		}
	}
	for _, r := range m.rules {
		if own, theirs := s.at[r.owner], s.at[r.other]; !r.soft && own >= r.from && own <= r.to && (theirs < r.low || theirs > r.high) {
			all = append(all, fmt.Sprint("conflict ", r.owner, r.other))
		}
	}
	return all
}

// bruteForce visits every state that steps without a new error reach. It gives
// the furthest minor, and the fewest upgrades that get there.
func (m model) bruteForce(from modelState, target kube.Minor) (furthest kube.Minor, fewest int) {
	spent := map[modelState]int{from: 0}
	for open := []modelState{from}; len(open) > 0; open = open[1:] {
		s, before := open[0], m.errors(open[0])
		try := func(next modelState, cost int) {
			bad := slices.ContainsFunc(m.errors(next), func(e string) bool {
				return !slices.Contains(before, e) || (next.minor > s.minor && strings.HasPrefix(e, "old"))
			})
			if old, seen := spent[next]; !bad && (!seen || spent[s]+cost < old) {
				spent[next], open = spent[s]+cost, append(open, next)
			}
		}
		if s.minor < target {
			try(modelState{s.minor + 1, s.at}, 0)
		}
		for i, a := range m.addons {
			for next := s; next.at[i] < lines-1 && (!a.stepwise || next == s); {
				next.at[i]++
				try(next, 1)
			}
		}
	}
	for s, cost := range spent {
		if s.minor > furthest || (s.minor == furthest && cost < fewest) {
			furthest, fewest = s.minor, cost
		}
	}
	return furthest, fewest
}

func TestPlanIsAsGoodAsBruteForce(t *testing.T) {
	outcomes := map[bool]int{}
	rapid.Check(t, func(t *rapid.T) {
		withWarnings := rapid.Bool().Draw(t, "warnings")
		model, from, target := drawModel(t, withWarnings), modelState{minor: start}, start+kube.Minor(rapid.IntRange(1, 4).Draw(t, "hops"))
		m, err := matrix.Load(model.files())
		if err != nil {
			t.Fatal(err)
		}
		var pins []string
		for i := range model.addons {
			from.at[i] = rapid.IntRange(0, 2).Draw(t, "at")
			pins = append(pins, fmt.Sprintf("a%d=1.%d", i, from.at[i]))
		}
		c := cluster(m, start, strings.Join(pins, " "), "")
		steps := For(m, c, target)
		reached, upgrades := replay(t, m, c, steps)
		furthest, fewest := model.bruteForce(from, target)
		if blocked := slices.ContainsFunc(steps, func(s Step) bool { return s.Blocks }); reached != furthest || blocked != (reached < target) {
			t.Fatalf("the plan reaches %s, and brute force %s:\n%s", reached, furthest, outline(steps))
		}
		// A plan spends upgrades on warnings and old errors too, which brute force does not.
		if !withWarnings && model.errors(from) == nil && upgrades != fewest {
			t.Fatalf("the plan has %d upgrades, and brute force %d:\n%s", upgrades, fewest, outline(steps))
		}
		for _, s := range steps {
			var i, was, is int
			if n, _ := fmt.Sscanf(s.Name+" "+s.From+" "+s.To, "a%d 1.%d 1.%d", &i, &was, &is); n == 3 && s.Kind == Addon && (is <= was || model.addons[i].stepwise && is != was+1) {
				t.Fatalf("a step is not one that the add-on allows:\n%s", outline(steps))
			}
		}
		outcomes[reached == target]++
	})
	if least := (outcomes[true] + outcomes[false]) / 10; outcomes[true] < least || outcomes[false] < least {
		t.Errorf("the models are lopsided: %v", outcomes)
	}
}
