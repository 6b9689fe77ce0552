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
	tip, merged, conflicts := fork, head, []string(nil)
	if g.base.Tip != g.base.Fork {
		if tip, merged, conflicts, err = g.movedBase(ctx); err != nil {
			return facts, err
		}
	}
	sides := promote.Sides{
		Fork: fork.Clusters(), Head: head.Clusters(), Tip: tip.Clusters(), Merged: merged.Clusters(),
		ForkCandidates: fork.Candidates(), HeadCandidates: head.Candidates(),
		Rules: tip.Environments(), Proposed: head.Environments(), Renamed: g.base.fork.Renamed, Touched: map[string]bool{},
	}
	for name := range maps.Keys(g.base.fork.Overlay) {
		sides.Touched[name] = true
	}
	if before, after := g.in.Base.Config, g.in.Config; !reflect.DeepEqual(before.Clusters, after.Clusters) || before.Fleet != after.Fleet {
		if sides.HeadAsBefore, err = g.declared(ctx, nil, before); err != nil {
			return facts, err
		}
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
		return facts, nil
	}
	facts.Notes = append(facts.Notes, g.notes(conflicts)...)
	if facts.Readiness, err = merged.Readiness(ctx, tip, g.base.fork, facts.Clusters()); err != nil {
		return facts, err
	}
	facts.Landed, err = g.landed(ctx, facts)
	return facts, err
}

// movedBase reads the tip of a base that has gone on since the fork, alone and with the change.
func (g *gate) movedBase(ctx context.Context) (tip, merged *lint.Side, conflicts []string, err error) {
	if tip, err = g.rendered(ctx, g.base.tip.Overlay, g.tipConfig); err != nil {
		return nil, nil, nil, err
	}
	state, conflicts, err := g.git().Merge(ctx, g.Tree, g.base.fork, g.base.tip)
	if err != nil {
		return nil, nil, nil, err
	}
	cfg, _ := g.configAt(state, g.in.Config)
	merged, err = g.rendered(ctx, state, cfg)
	return tip, merged, conflicts, err
}

func (g *gate) notes(conflicts []string) (notes []string) {
	if len(conflicts) > 0 {
		notes = append(notes, fmt.Sprintf("The change conflicts with %s in %s; its own lines were judged.", g.in.Base.Ref, strings.Join(conflicts, ", ")))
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
