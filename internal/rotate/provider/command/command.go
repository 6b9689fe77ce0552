// Package command is the provider whose every change is a program of the user's.
//
// It knows nothing of the machines but what the cluster shows, so it runs a
// command again whenever it cannot tell that it has worked. Commands that change
// a pool's size run one at a time.
package command

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/kube"
	"github.com/nextminor/nextminor/internal/rotate/cluster"
	"github.com/nextminor/nextminor/internal/rotate/hook"
	"github.com/nextminor/nextminor/internal/rotate/provider"
	"github.com/nextminor/nextminor/internal/rotate/target"
)

// Provider runs the commands of a cluster's settings and of its pools.
type Provider struct {
	runner   hook.Runner
	settings config.Rotation
	// resizing keeps two commands from meeting at a lock of Terraform's, or of a cloud's.
	resizing sync.Mutex
}

// New returns a provider.Provider that is a provider.Machines too.
func New(runner hook.Runner, settings config.Rotation) *Provider {
	return &Provider{runner: runner, settings: settings}
}

// upgrade is over when its Start returns.
type upgrade struct {
	start    func(context.Context) error
	warnings []string
}

func (u upgrade) Start(ctx context.Context) error { return u.start(ctx) }

func (u upgrade) Progress(context.Context) (provider.Progress, error) {
	return provider.Progress{}, nil
}

func (u upgrade) Describe(context.Context) (provider.Forecast, error) {
	return provider.Forecast{Warnings: u.warnings}, nil
}

// ControlPlane runs the control plane's commands in order, and stops at the first that fails.
func (p *Provider) ControlPlane(version kube.Version) provider.Upgrade {
	return upgrade{start: func(ctx context.Context) error {
		for i, command := range p.settings.ControlPlane.Commands {
			what := fmt.Sprintf("command %d of the control plane", i+1)
			if err := p.runner.Run(ctx, what, command, p.settings.Timeouts.ControlPlane, hook.Vars{"VERSION": version.String()}); err != nil {
				return err
			}
		}
		return nil
	}}
}

// Pool runs the upgrade command once, for the whole pool.
func (p *Provider) Pool(pool target.Pool) provider.Upgrade {
	return upgrade{
		warnings: []string{"its command decides how it surges, so its peak size, free addresses and room for pods were not checked"},
		start: func(ctx context.Context) error {
			return p.runner.Run(ctx, "the upgrade of pool "+pool.Name, pool.Commands.Upgrade, p.settings.Timeouts.Managed, hook.PoolVars(pool, nil))
		},
	}
}

// UpgradeNode runs the upgrade command for one node.
func (p *Provider) UpgradeNode(ctx context.Context, pool target.Pool, node *corev1.Node) error {
	return p.runner.Run(ctx, "the upgrade of node "+node.Name, pool.Commands.Upgrade, p.settings.Timeouts.Command, hook.PoolVars(pool, node))
}

// Grow gives the add command a size and not a difference, so that it can run twice.
func (p *Provider) Grow(ctx context.Context, pool target.Pool, size int, replaces []*corev1.Node) error {
	vars := hook.PoolVars(pool, nil)
	var names []string
	for _, node := range replaces {
		names, vars["ZONE"] = append(names, node.Name), cluster.Zone(node)
	}
	vars["POOL_SIZE"], vars["NODES"] = strconv.Itoa(size), strings.Join(names, " ")
	p.resizing.Lock()
	defer p.resizing.Unlock()
	return p.runner.Run(ctx, "adding nodes to pool "+pool.Name, pool.Commands.Add, p.settings.Timeouts.Command, vars)
}

// Remove runs the remove command for one node.
func (p *Provider) Remove(ctx context.Context, pool target.Pool, node *corev1.Node) error {
	p.resizing.Lock()
	defer p.resizing.Unlock()
	return p.runner.Run(ctx, "removing node "+node.Name, pool.Commands.Remove, p.settings.Timeouts.Command, hook.PoolVars(pool, node))
}
