package cli

import (
	"errors"

	"github.com/nextminor/nextminor/internal/project"
)

// IsFailure reports whether an error is marked as the tool's.
func IsFailure(err error) bool {
	_, failed := errors.AsType[failure](err)
	_, inProject := errors.AsType[project.Failure](err)
	return failed || inProject
}
