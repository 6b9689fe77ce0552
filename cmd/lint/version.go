package main

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/nextminor/nextminor/internal/cli"
)

func newVersion(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, and the age of the data",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			known, err := g.options.Knowledge()
			if err != nil {
				return err
			}
			table := known.APIs
			_, err = fmt.Fprintf(g.Stdout, "nextminor %s\nKubernetes %s to %s, data of %s\nHelm %s and %s, Kustomize API %s\n",
				cli.Version(), table.Oldest(), table.Newest(), table.Date(), linked("helm.sh/helm/v3"), linked("helm.sh/helm/v4"), linked("sigs.k8s.io/kustomize/api"))
			return cli.Failed(err)
		},
	}
}

func linked(module string) string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, dep := range info.Deps {
			if dep.Path == module {
				return dep.Version
			}
		}
	}
	return "unknown"
}
