// Command nextminor-rotate brings a cluster's control plane and nodes to the versions that a repository declares.
//
// This package holds flags and wiring only, and is the only one that links the clouds' SDKs.
package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"github.com/nextminor/nextminor/internal/cli"
	"github.com/nextminor/nextminor/internal/project"
	"github.com/nextminor/nextminor/internal/rotate"
	"github.com/nextminor/nextminor/internal/rotate/output"
)

func main() {
	// client-go logs each watch that it renews. What matters of that reaches the user as an error.
	klog.LogToStderr(false)
	klog.SetLogger(klog.Logger{})
	klog.SetOutput(io.Discard)
	cli.Main(newRoot)
}

// globals are the flags of every command.
type globals struct {
	cli.Shell
	options              project.Options
	cluster              string
	workload, management kubeconfig
}

func newRoot(sh cli.Shell) *cobra.Command {
	g := &globals{Shell: sh, options: project.Options{Getenv: sh.Getenv}}
	root := &cobra.Command{
		Use:   "nextminor-rotate",
		Short: "Rotate a cluster's nodes to the approved version, without an outage",
		Long: "nextminor-rotate upgrades the control plane and then the node pools of a cluster to what its repository declares.\n\n" +
			"Each flag has a variable: NEXTMINOR_CLUSTER sets --cluster.\n" +
			"Exit codes: 0 fine, 1 blocked, refused or halted, 2 wrong usage or config, 3 the tool failed.",
		Example: "  nextminor-rotate plan --cluster prod-eu\n  nextminor-rotate run --cluster prod-eu --pr 412",
	}
	cli.ProjectFlags(root, &g.options)
	flags := root.PersistentFlags()
	flags.StringVar(&g.cluster, "cluster", "", "the cluster's `NAME` in the repository (required)")
	flags.StringVar(&g.workload.file, "kubeconfig", "", "reach the cluster through `FILE` (default: as kubectl does, else the pod's service account)")
	flags.StringVar(&g.workload.context, "context", "", "the kubeconfig's context of this `NAME`")
	flags.StringVar(&g.management.file, "management-kubeconfig", "", "reach Cluster API's management cluster through `FILE` (default: --kubeconfig)")
	flags.StringVar(&g.management.context, "management-context", "", "the management cluster's context of this `NAME`")
	root.AddCommand(newPlan(g), newRun(g), newStatus(g), newAbort(g), newRetry(g), newReport(g), newGitCredential(g), &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) { fmt.Fprintln(g.Stdout, root.Name(), cli.Version()) },
	})
	return root
}

// command makes a subcommand that needs --cluster, and takes the repository's path.
func (g *globals) command(use, short, long string) *cobra.Command {
	return &cobra.Command{Use: use + " [PATH] --cluster NAME", Short: short, Long: long, Args: cobra.MaximumNArgs(1),
		PreRunE: func(c *cobra.Command, args []string) error {
			if slices.Contains(args, "-") {
				return errors.New("PATH is a directory of the repository; standard input is not read")
			}
			if g.cluster == "" {
				return fmt.Errorf("--cluster is required. See `%s --help`", c.CommandPath())
			}
			return nil
		}}
}

// outputFlag adds --output, and returns what reads it. The first format is the default.
func outputFlag(c *cobra.Command, formats ...string) func() (string, error) {
	name := c.Flags().StringP("output", "o", formats[0], "the `FORMAT`: "+strings.Join(formats, ", "))
	cobra.CheckErr(c.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)))
	return func() (string, error) {
		if !slices.Contains(formats, *name) {
			return "", fmt.Errorf("--output: %q is not one of %s", *name, strings.Join(formats, ", "))
		}
		return *name, nil
	}
}

// outcome prints a refusal or a stop, which exit with 1. Any other error is the tool's.
func (g *globals) outcome(err error) error {
	if refusal, ok := errors.AsType[rotate.Refusal](err); ok {
		return errors.Join(cli.ErrFindings, output.Refusal(g.Stdout, refusal))
	}
	if stop, ok := errors.AsType[rotate.Stop](err); ok {
		return errors.Join(cli.ErrFindings, output.Stop(g.Stdout, stop))
	}
	return cli.Failed(err)
}
