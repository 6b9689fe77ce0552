package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/nextminor/nextminor/internal/cli"
)

// newCompletion replaces Cobra's own command, which exits 0 on a shell that it does not know.
func newCompletion(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:       "completion SHELL",
		Short:     "Print the completion script for bash, zsh, fish or powershell",
		Example:   "  source <(nextminor completion bash)",
		Args:      cobra.ExactArgs(1),
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(c *cobra.Command, args []string) error {
			switch args[0] {
			case "bash":
				return cli.Failed(c.Root().GenBashCompletionV2(g.Stdout, true))
			case "zsh":
				return cli.Failed(c.Root().GenZshCompletion(g.Stdout))
			case "fish":
				return cli.Failed(c.Root().GenFishCompletion(g.Stdout, true))
			case "powershell":
				return cli.Failed(c.Root().GenPowerShellCompletionWithDesc(g.Stdout))
			}
			return fmt.Errorf("%q is not one of bash, zsh, fish and powershell", args[0])
		},
	}
}
