package config

import (
	"fmt"
	"strings"

	"github.com/nextminor/nextminor/internal/tree"
)

// Misnamed is the error of a repository without a config that has a file which was meant to be one.
// To pass over it would drop the gate's rules without a word.
func Misnamed(t *tree.Tree) error {
	entries, _ := t.ReadDir(".") // whoever walks the tree reports that it cannot be listed
	for _, e := range entries {
		if e.Name != FileName && (strings.EqualFold(e.Name, FileName) || strings.EqualFold(e.Name, ".nextminor.yml")) {
			return fmt.Errorf("%s is not read; rename it to %s", e.Name, FileName)
		}
	}
	return nil
}
