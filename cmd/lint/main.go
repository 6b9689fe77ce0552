// Command nextminor finds what a Kubernetes upgrade breaks in a repository.
//
// This package holds flags and wiring only.
package main

import (
	"os"
	"runtime/debug"

	"github.com/nextminor/nextminor/internal/cli"
)

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200) // parsing makes much garbage, and a run is short
	}
	cli.Main(newRoot)
}
