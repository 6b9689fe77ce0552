package output

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/rotate/preflight"
	"github.com/nextminor/nextminor/internal/words"
)

// Plan writes a plan in one of the formats.
func Plan(w io.Writer, format string, plan preflight.Plan) error {
	var p page
	switch format {
	case JSON:
		return writeJSON(w, plan)
	case Markdown:
		p.planMarkdown(plan)
	default:
		p.planText(plan)
	}
	return p.writeTo(w)
}

func (p *page) planText(plan preflight.Plan) {
	if cp := plan.ControlPlane; cp != nil {
		p.line("%s", controlPlane(*cp))
		p.blank()
	}
	for _, pool := range plan.Pools {
		p.line("%s", poolLine(pool))
		for _, note := range surgeNotes(pool) {
			p.line("  %s", note)
		}
		for i, wave := range wavesOf(plan, pool) {
			p.line("  wave %d%s: %s", i+1, wave.Traits(), strings.Join(wave.Nodes, ", "))
		}
		p.blank()
	}
	p.issues("blocker", plan.Blockers)
	if p.issues("warning", plan.Warnings); len(plan.Blockers)+len(plan.Warnings) > 0 {
		p.blank()
	}
	p.line("%s", verdict(plan))
	if plan.Digest != "" {
		p.line("Digest: %s", plan.Digest)
	}
}

func (p *page) planMarkdown(plan preflight.Plan) {
	escape := strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", "&lt;", "*", `\*`, "_", `\_`, "[", `\[`, "`", "\\`", "@", "@&#8203;").Replace
	p.line("## Rotation of %s", escape(plan.Cluster))
	p.blank()
	p.line("%s", escape(verdict(plan)))
	for _, section := range []struct {
		title  string
		issues []preflight.Issue
	}{{"Blockers", plan.Blockers}, {"Warnings", plan.Warnings}} {
		if len(section.issues) > 0 {
			p.WriteString("\n### " + section.title + "\n\n")
		}
		for _, issue := range section.issues {
			p.line("- `%s`: %s", issue.Rule, escape(issue.Message))
		}
	}
	if cp := plan.ControlPlane; cp != nil {
		p.blank()
		p.line("%s", escape(controlPlane(*cp)))
	}
	for _, pool := range plan.Pools {
		p.blank()
		p.line("%s", escape(strings.Join(append([]string{poolLine(pool)}, surgeNotes(pool)...), " ")))
		for i, wave := range wavesOf(plan, pool) {
			if i == 0 {
				p.WriteString("\n| Wave | Nodes |\n|---|---|\n")
			}
			p.line("| %d%s | %s |", i+1, escape(wave.Traits()), escape(strings.Join(wave.Nodes, ", ")))
		}
	}
	if plan.Digest != "" {
		p.WriteString("\nDigest: `" + plan.Digest + "`\n")
	}
}

func wavesOf(plan preflight.Plan, pool preflight.Pool) (waves []preflight.Wave) {
	for _, wave := range plan.Waves {
		if wave.NodePool == pool.Name {
			waves = append(waves, wave)
		}
	}
	return waves
}

func controlPlane(cp preflight.ControlPlane) string {
	return fmt.Sprintf("Control plane: %s → %s, by %s.", cp.From, cp.To, cmp.Or(string(cp.Provider), "something else"))
}

func poolLine(p preflight.Pool) string {
	how := map[config.Strategy]string{
		config.InPlace: "in place", config.Surge: "by surge", config.Managed: "managed by " + string(p.Provider), config.Watch: "by something else", "": "with no strategy",
	}[p.Strategy]
	return fmt.Sprintf("Pool %s: %d of %s to %s, %s. At most %s.", p.Name, p.Outdated, words.Count(p.Nodes, "node"), p.To, how, words.Count(p.PeakNodes, "node"))
}

func surgeNotes(p preflight.Pool) (notes []string) {
	if s := p.Surge; s != nil && s.Max > 0 && s.WorstExtra > 0 {
		notes = append(notes, fmt.Sprintf("Desired %d and max %d become %d and %d, at worst %d and %d.",
			s.Desired, s.Max, s.Desired+s.Extra, s.Max+s.Extra, s.Desired+s.WorstExtra, s.Max+s.WorstExtra))
	}
	if s := p.Surge; s != nil && s.BufferRestarts > 0 {
		notes = append(notes, "The pods of a buffer node restart "+map[bool]string{true: "twice.", false: "once."}[s.BufferRestarts > 1])
	}
	if p.Outdated > 0 && (p.Strategy == config.Managed || p.Strategy == config.Watch) {
		notes = append(notes, "Whatever drains the nodes picks their order, so the waves are a forecast.")
	}
	return notes
}

func verdict(plan preflight.Plan) string {
	issues := words.Count(len(plan.Blockers), "blocker") + ", " + words.Count(len(plan.Warnings), "warning")
	switch {
	case len(plan.Blockers) > 0 && !plan.HasWork():
		return fmt.Sprintf("%s is blocked: %s.", plan.Cluster, issues)
	case !plan.HasWork():
		return plan.Cluster + " is up to date."
	}
	standing := "ready to rotate"
	if len(plan.Blockers) > 0 {
		standing = "blocked"
	}
	return fmt.Sprintf("%s is %s: %s. %s; %s now, and %d at the peak.", plan.Cluster, standing, issues, words.Count(len(plan.Waves), "wave"), words.Count(plan.Nodes, "node"), plan.PeakNodes)
}
