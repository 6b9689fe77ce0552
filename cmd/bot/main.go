// Command nextminor-bot is the GitHub App.
//
// This package holds flags and wiring only.
package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/nextminor/nextminor/internal/bot/judge"
	"github.com/nextminor/nextminor/internal/cli"
)

func main() { cli.Main(newRoot) }

func newRoot(sh cli.Shell) *cobra.Command {
	root := &cobra.Command{
		Use:   "nextminor-bot",
		Short: "Run nextminor as a GitHub App",
		Long: "nextminor-bot checks each pull request, gates version bumps, and opens fix-up and promotion pull requests.\n\n" +
			"Each flag has a variable: NEXTMINOR_APP_ID sets --app-id.\n" +
			"Exit codes: 0 fine, 2 wrong usage or settings, 3 the tool failed.",
	}
	root.AddCommand(newServe(sh), newSetup(sh), &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(sh.Stdout, "nextminor-bot", cli.Version())
			return cli.Failed(err)
		},
	}, &cobra.Command{
		Use: judge.Command, Hidden: true,
		RunE: func(c *cobra.Command, _ []string) error {
			return cli.Failed(judge.Serve(c.Context(), sh.Stdin, sh.Stdout))
		},
	})
	return root
}
