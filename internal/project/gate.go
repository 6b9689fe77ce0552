package project

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"strings"

	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/fleet"
	"github.com/nextminor/nextminor/internal/lint"
	"github.com/nextminor/nextminor/internal/promote"
	"github.com/nextminor/nextminor/internal/tree"
)

// gate gathers the facts of one change.
type gate struct {
	*Project
	base  base
	in    lint.Input
	sides *lint.Sides
	// tipConfig is that of the base's tip, or the head's if that has none.
	tipConfig config.Config
}

// Gate reads what the change in the work tree promotes, against the base ref. in comes from Input.
func (p *Project) Gate(ctx context.Context, ref string, in lint.Input) (promote.Facts, error) {
	b, err := p.readBase(ctx, ref)
	if err != nil {
		return promote.Facts{}, err
	}
	g := &gate{Project: p, base: b}
	g.tipConfig, _ = p.configAt(b.tip.Overlay, in.Config)
	if err := p.against(b, ref, &in); err != nil || lint.ChangesNoVersion(in) {
		return promote.Facts{}, err
	}
	// Only a change that mends the base's config may go by its own.
	if name, inTree := p.configInTree(); inTree && in.Base.Unconfigured {
		data, absent := p.Tree.With(b.tip.Overlay).ReadFile(name)
		if _, touched := b.fork.Overlay[name]; absent == nil && !touched {
			_, err := config.Parse(p.Display(name), data)
			return promote.Facts{}, fmt.Errorf("the rules on the base branch cannot be read; mend them there first:\n%w", err)
		}
	}
	g.in, g.sides = in, lint.NewSides(in)
	defer g.sides.Close()
	facts, err := g.facts(ctx)
	return facts, failed(err)
}

func (g *gate) facts(ctx context.Context) (facts promote.Facts, err error) {
	head, err := g.rendered(ctx, nil, g.in.Config)
	if err != nil {
		return facts, err
	}
	fork, err := g.rendered(ctx, g.base.fork.Overlay, g.in.Base.Config)
	if err != nil {
		return facts, err
	}
	tip, merged := fork, head
	if moved := g.in.Base; moved.Tip != nil {
		if tip, err = g.rendered(ctx, moved.Tip.Overlay, moved.Tip.Config); err == nil {
			merged, err = g.rendered(ctx, moved.Merged.Overlay, moved.Merged.Config)
		}
		if err != nil {
			return facts, err
		}
	}
	sides := promote.Sides{
		Fork: fork.Clusters(), Head: head.Clusters(), Tip: tip.Clusters(), Merged: merged.Clusters(),
		ForkCandidates: fork.Candidates(), HeadCandidates: head.Candidates(),
		Rules: tip.Environments(), Proposed: head.Environments(), Renamed: g.base.fork.Renamed, Touched: map[string]bool{},
		Rewritten: g.rewritten(fork.Clusters()),
	}
	for name := range maps.Keys(g.base.fork.Overlay) {
		sides.Touched[name] = true
	}
	if before, after := g.in.Base.Config, g.in.Config; !reflect.DeepEqual(before.Clusters, after.Clusters) || before.Fleet != after.Fleet {
		asBefore, err := g.rendered(ctx, nil, before)
		if err != nil {
			return facts, err
		}
		sides.HeadAsBefore = asBefore.Clusters()
		if sides.ForkAsAfter, err = g.declared(ctx, g.base.fork.Overlay, after); err != nil {
			return facts, err
		}
	}
	if facts = promote.Compare(sides); len(facts.Identity) == 0 && head.Fault() != nil {
		return facts, head.Fault()
	}
	facts.FleetRepo, facts.Unchecked = g.tipConfig.Fleet, append(facts.Unchecked, merged.Unread()...)
	if len(facts.Merged) == 0 {
		facts.Notes = append(facts.Notes, "No cluster was found, so no version could be compared; `nextminor init` writes a config that can name them.")
	}
	if len(facts.Changes) == 0 {
		doubt(&facts, tip.Gaps(), merged.Gaps())
		return facts, nil
	}
	facts.Notes = append(facts.Notes, g.notes()...)
	if facts.Readiness, err = merged.Readiness(ctx, tip, g.base.fork, facts.Clusters()); err != nil {
		return facts, err
	}
	facts.Landed, err = g.landed(ctx, facts)
	return facts, err
}

func (g *gate) notes() (notes []string) {
	if len(g.base.conflicts) > 0 {
		notes = append(notes, fmt.Sprintf("The change conflicts with %s in %s; its own lines were judged.", g.in.Base.Ref, strings.Join(g.base.conflicts, ", ")))
	}
	if g.in.Base.Unconfigured && !reflect.DeepEqual(g.in.Config, config.Config{}) {
		notes = append(notes, "The base has no config that can be used, so the rules are the change's own.")
	}
	return notes
}

func (g *gate) rendered(ctx context.Context, state tree.Overlay, cfg config.Config) (*lint.Side, error) {
	side, err := g.sides.Survey(ctx, state, cfg)
	if err != nil {
		return nil, err
	}
	return side, side.Render(ctx)
}

func (g *gate) declared(ctx context.Context, state tree.Overlay, cfg config.Config) ([]fleet.Cluster, error) {
	side, err := g.sides.Survey(ctx, state, cfg)
	if err != nil {
		return nil, err
	}
	return side.Clusters(), nil
}
