package main

import (
	"github.com/spf13/cobra"

	"github.com/nextminor/nextminor/internal/cli"
	"github.com/nextminor/nextminor/internal/rotate/output"
)

func newPlan(g *globals) *cobra.Command {
	c := g.command("plan", "Show the waves of a rotation, and what blocks it",
		"Compare the declared versions with the live cluster, and print the waves, the peak node count,\n"+
			"the blockers and the digest that `run --approve` takes. It changes nothing, and exits 1 if the plan is blocked.")
	chosen := outputFlag(c, output.Text, output.JSON, output.Markdown)
	c.RunE = func(c *cobra.Command, args []string) error {
		format, err := chosen()
		if err != nil {
			return err
		}
		job, src, err := g.job(c.Context(), args)
		if err != nil {
			return err
		}
		defer src.Close()
		plan, err := job.Plan(c.Context())
		if err == nil {
			err = output.Plan(g.Stdout, format, plan)
		}
		if err == nil && len(plan.Blockers) > 0 {
			return cli.ErrFindings
		}
		return cli.Failed(err)
	}
	return c
}
