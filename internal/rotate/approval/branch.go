package approval

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/fleet"
	"github.com/nextminor/nextminor/internal/history"
	"github.com/nextminor/nextminor/internal/rotate"
	"github.com/nextminor/nextminor/internal/rotate/source"
	"github.com/nextminor/nextminor/internal/rotate/target"
)

// branch is the protected branch, by first parents from the tip that GitHub names.
type branch struct {
	name    string
	source  *source.Source
	tip     source.State
	commits []history.Commit
}

func (v Verifier) protectedBranch(ctx context.Context) (*branch, error) {
	b := &branch{name: v.Target.Settings.Approval.Branch, source: v.Source}
	if b.name == "" {
		info, err := v.Repo.Info(ctx)
		if err != nil {
			return nil, err
		}
		b.name = info.DefaultBranch
	}
	if protected, err := v.Repo.Protected(ctx, b.name); err != nil {
		return nil, err
	} else if !protected {
		return nil, rotate.Refuse("the branch %s of %s is not protected, so what it declares proves no approval", b.name, v.Repo.Name())
	}
	tip, err := v.Repo.BranchTip(ctx, b.name)
	if err != nil {
		return nil, err
	}
	if b.commits, err = v.Source.Git().Recent(ctx, tip, time.Time{}); err != nil {
		return nil, rotate.Refuse("this checkout lacks commit %.12s, the tip of %s; fetch it (%v)", tip, b.name, err)
	}
	if b.tip, err = v.Source.At(ctx, tip); err != nil {
		return nil, err
	}
	if merged, err := b.tip.Target(); err != nil || merged.Digest("") != v.Target.Digest("") {
		return nil, rotate.Refuse("this checkout's versions or rotation settings for %s are not those of %s: the change is not merged, or the checkout is behind", v.Target.Name, b.name)
	}
	return b, nil
}

// change is the commit that gave a subject the value that it has.
type change struct {
	commit string
	// before holds the cluster's rules until then.
	before config.Environment
}

func valueOf(d fleet.Declared) string { return cmp.Or(d.Version.String(), d.Text) }

// changeOf compares values and not lines, so a commit that only moves a declaration is passed over.
func (b *branch) changeOf(ctx context.Context, subject target.Subject) (change, error) {
	declared := subject.In(b.tip.Cluster)
	if declared.Repo != "" {
		return change{}, rotate.Refuse("%s is declared in %s, whose pull requests are not read; rotate from that repository, or use --approve", subject, declared.Repo)
	}
	wanted := valueOf(declared)
	held, err := history.Holding(b.commits, func(c history.Commit) bool {
		return slices.Contains(c.Files, declared.Pos.File) || slices.Contains(c.Files, b.source.ConfigFile())
	}, func(c history.Commit) (bool, error) {
		state, err := b.source.At(ctx, c.ID)
		if err != nil || valueOf(subject.In(state.Cluster)) != wanted {
			return false, err
		}
		declared = subject.In(state.Cluster)
		return true, nil
	})
	if err != nil {
		return change{}, err
	}
	if held == len(b.commits) {
		if b.source.Git().IsShallow(ctx) {
			return change{}, rotate.Refuse("this shallow clone ends before %s was set; run `git fetch --unshallow`", subject)
		}
		return change{commit: b.commits[held-1].ID}, nil
	}
	before, err := b.source.At(ctx, b.commits[held].ID)
	return change{b.commits[held-1].ID, before.Rules}, err
}
