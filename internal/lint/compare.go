package lint

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/nextminor/nextminor/internal/finding"
	"github.com/nextminor/nextminor/internal/history"
	"github.com/nextminor/nextminor/internal/tree"
)

// identity is what stays of a finding when its line moves, or its object gets another prefix.
type identity struct {
	rule                  finding.Rule
	cluster, file         string
	kind, namespace, name string
	// detail is the field, the add-on, or for a finding about neither its message.
	detail string
}

var position = regexp.MustCompile(`\[\d+\]|:\d+\b`)

func identityOf(f finding.Finding) identity {
	id := identity{f.Rule, clusterOf(f), f.Pos.File, f.Source.Kind, f.Source.Namespace, f.Source.Name, f.Addon + f.Field}
	if id.kind == "" && id.detail == "" && f.Mark == "" {
		id.detail = f.Message
	}
	id.detail = position.ReplaceAllString(id.detail, "")
	return id
}

// markOld clears New on each finding that the base has at the same severity or a higher one.
func markOld(head, base []finding.Finding, diff history.Diff) {
	// A change that first declares clusters adds no finding by that.
	namedBefore := slices.ContainsFunc(base, func(f finding.Finding) bool { return len(f.Clusters) > 0 })
	unmatched := map[identity][]finding.Severity{}
	for _, f := range base {
		id := identityOf(f)
		if diff.Deleted[id.file] {
			id.file = "" // Git sees a rename only in a tracked file that is much the same
		}
		unmatched[id] = append(unmatched[id], f.Severity)
	}
	// The most severe go first, so that each has its pick.
	order := make([]*finding.Finding, len(head))
	for i := range head {
		order[i] = &head[i]
	}
	slices.SortStableFunc(order, func(a, b *finding.Finding) int {
		return cmp.Or(b.Severity.Compare(a.Severity), finding.Compare(*a, *b))
	})
	for _, f := range order {
		id := identityOf(*f)
		if id.file = cmp.Or(diff.Renamed[id.file], id.file); diff.Added[id.file] {
			id.file = ""
		}
		if !namedBefore {
			id.cluster = ""
		}
		if i := slices.IndexFunc(unmatched[id], func(s finding.Severity) bool { return s.Compare(f.Severity) >= 0 }); i >= 0 {
			if f.New = false; id.cluster == clusterOf(*f) {
				unmatched[id] = slices.Delete(unmatched[id], i, i+1)
			}
		}
	}
}

// markMended clears New on each error that merging takes away, since the base has mended it meanwhile.
// Otherwise a bump would stay red after its fix-up had been merged.
func (a *analysis) markMended(ctx context.Context, before *analysis, report *finding.Report) error {
	fails := func(f finding.Finding) bool { return f.New && f.Severity == finding.Error }
	state := a.in.Base.Merged
	if state == nil || !slices.ContainsFunc(a.findings, fails) {
		return nil
	}
	sv, err := a.session.survey(ctx, a.View(a.in.Tree.With(state.Overlay)), state.Config, false)
	if err != nil {
		return err
	}
	merged, err := sv.analyse(ctx, a.in.Target)
	if err == nil {
		err = merged.applyPolicies(ctx, before)
	}
	if err != nil {
		return err
	}
	mended := 0
	for i, f := range a.findings {
		// The base may have moved the file, and a root that no longer renders shows nothing.
		remains := func(left finding.Finding) bool {
			left.Pos.File = f.Pos.File
			return identityOf(left) == identityOf(f) || left.Rule == finding.RenderFailed && slices.ContainsFunc(left.Roots, func(root string) bool { return slices.Contains(f.Roots, root) })
		}
		if fails(f) && (len(f.Clusters) == 0 || merged.cluster(clusterOf(f)) != nil) && !slices.ContainsFunc(merged.findings, remains) {
			a.findings[i].New, mended = false, mended+1
		}
	}
	if mended > 0 {
		report.Notes = append(report.Notes, "Some errors of this branch do not count, since "+a.in.Base.Ref+" has mended them.")
	}
	return nil
}

// forget takes a bundle's finding from the base, where it only foretold the upgrade that the change makes.
func (a *analysis) forget(f finding.Finding, head *tree.Tree) {
	isSame := func(old finding.Finding) bool {
		if !head.IsFile(old.Pos.File) { // the change may have renamed it
			old.Pos.File = f.Pos.File
		}
		return identityOf(old) == identityOf(f)
	}
	// Two releases in one file differ only by their lines.
	i := slices.IndexFunc(a.findings, func(old finding.Finding) bool { return old.Pos == f.Pos && isSame(old) })
	if i < 0 {
		i = slices.IndexFunc(a.findings, isSame)
	}
	if i >= 0 {
		a.findings = slices.Delete(a.findings, i, i+1)
	}
}

// addedIgnores names the exemptions with which a change excuses a finding of its own.
func addedIgnores(ignored []finding.Ignored, base sources, diff history.Diff, ownConfig bool) []string {
	var places []string
	for _, i := range ignored {
		before := base.lines(cmp.Or(diff.Renamed[i.Finding.Pos.File], i.Finding.Pos.File))
		wasThere := slices.ContainsFunc(before, func(line string) bool {
			return strings.Contains(line, "nextminor:ignore") && strings.Contains(line, i.Reason)
		})
		if (i.Inline && (i.Finding.New || !wasThere)) || (!i.Inline && ownConfig && i.Finding.New) {
			places = append(places, fmt.Sprintf("%s (%s: %s)", i.Finding.Pos, i.Finding.Rule, i.Reason))
		}
	}
	if len(places) == 0 {
		return nil
	}
	return []string{"This change adds exemptions: " + strings.Join(places, ", ") + "."}
}
