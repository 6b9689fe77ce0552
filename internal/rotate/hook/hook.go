// Package hook runs the user's commands.
//
// A command is a list of arguments, and no shell reads it. What it is to work
// on arrives in its environment. Its output goes to the log alone and never
// into an error, since errors are stored in the cluster and on GitHub.
package hook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/rotate/cluster"
	"github.com/nextminor/nextminor/internal/rotate/target"
)

// grace is how long a command has to end after it is asked to.
const grace = 20 * time.Second

// Runner starts commands. It is safe for concurrent use if Log is.
type Runner struct {
	// Dir is the top of the repository.
	Dir string
	// Env is what every command gets.
	Env []string
	// Log is given each line of output, with what the command is for.
	Log func(what, line string)
}

// Vars are a command's own variables, without their prefix NEXTMINOR_.
type Vars map[string]string

// PoolVars says what a pool should run, and which node is meant if one is.
func PoolVars(pool target.Pool, node *corev1.Node) Vars {
	vars := Vars{"POOL": pool.Name, "GROUP": pool.Group, "VERSION": pool.Version.String(), "IMAGE": pool.Image}
	if node == nil {
		return vars
	}
	vars["NODE"], vars["PROVIDER_ID"], vars["ZONE"], vars["NODE_ADDRESS"] = node.Name, node.Spec.ProviderID, cluster.Zone(node), ""
	if i := slices.IndexFunc(node.Status.Addresses, func(a corev1.NodeAddress) bool { return a.Type == corev1.NodeInternalIP }); i >= 0 {
		vars["NODE_ADDRESS"] = node.Status.Addresses[i].Address
	}
	return vars
}

// Find gives the path of a command's program, or says why it cannot be run.
func (r Runner) Find(command config.Command) (string, error) {
	program := command[0]
	if strings.Contains(program, "/") && !filepath.IsAbs(program) {
		program = filepath.Join(r.Dir, program)
	}
	path, err := exec.LookPath(program)
	if cause, ok := errors.AsType[*exec.Error](err); ok {
		return "", fmt.Errorf("%s cannot be run: %w", command[0], cause.Err)
	}
	return path, err
}

// Run returns nil only if the command exits with 0 in time. what names it in the log and in errors.
func (r Runner) Run(ctx context.Context, what string, command config.Command, timeout time.Duration, vars Vars) error {
	path, err := r.Find(command)
	if err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%s (%s) %w after %s", what, command[0], cluster.ErrTimeout, timeout))
	defer cancel()
	output := &lines{emit: func(line string) { r.Log(what, line) }}
	defer output.flush()
	cmd := exec.CommandContext(ctx, path, command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = r.Dir, slices.Clone(r.Env), output, output, grace
	for name, value := range vars {
		cmd.Env = append(cmd.Env, "NEXTMINOR_"+name+"="+value)
	}
	endGently(cmd)
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay): // that is a success that left a daemon behind, such as ssh's
		return fmt.Errorf("%s (%s) failed with %w; its output is in the log of nextminor-rotate", what, command[0], err)
	}
	return nil
}

// lines cuts output into lines.
type lines struct {
	emit func(string)
	rest []byte
}

func (l *lines) Write(data []byte) (int, error) {
	const longest = 64 << 10
	l.rest = append(l.rest, data...)
	for {
		line, rest, whole := bytes.Cut(l.rest, []byte("\n"))
		if !whole {
			break
		}
		l.emit(string(bytes.TrimRight(line, "\r")))
		l.rest = rest
	}
	if len(l.rest) > longest {
		l.flush()
	}
	return len(data), nil
}

func (l *lines) flush() {
	if len(l.rest) > 0 {
		l.emit(string(l.rest))
	}
	l.rest = nil
}
