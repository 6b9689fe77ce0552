package rotate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nextminor/nextminor/internal/rotate/cluster"
	"github.com/nextminor/nextminor/internal/rotate/provider"
	"github.com/nextminor/nextminor/internal/rotate/state"
)

const (
	// maxSilence is how many times in a row a provider may fail to say how far it is.
	maxSilence = 10
	maxStarts  = 3
)

// driver takes a provider's upgrade from wherever it is to its end.
type driver struct {
	*run
	upgrade provider.Upgrade
	// starting gives the result of Start, while that runs.
	starting chan error
	// ours is set once this rotation has asked for the change, and seen once any change was seen under way.
	ours, seen bool
	starts     int
	progress   provider.Progress
	asked      time.Time
	silence    int
}

// drive starts an upgrade once no other is under way, and returns when it and look are both done. A nil upgrade is only looked at.
func (r *run) drive(ctx context.Context, upgrade provider.Upgrade, timeout time.Duration, look func(*cluster.Snapshot) (cluster.Pending, error)) error {
	if upgrade == nil {
		return r.view.Await(ctx, timeout, look)
	}
	d := &driver{run: r, upgrade: upgrade, ours: r.resumed}
	work, cancel := context.WithCancel(ctx)
	err := r.view.Await(ctx, timeout, func(s *cluster.Snapshot) (cluster.Pending, error) {
		pending, err := look(s)
		if err != nil {
			return "", err
		}
		busy, err := d.advance(work)
		return cmp.Or(busy, pending), err
	})
	if cancel(); d.starting != nil {
		<-d.starting
	}
	interrupted := ctx.Err() != nil && !errors.Is(context.Cause(ctx), state.ErrAborted)
	if err != nil && !interrupted && d.progress.Failure == "" {
		d.stop(context.WithoutCancel(ctx))
	}
	return err
}

func (d *driver) advance(ctx context.Context) (cluster.Pending, error) {
	if d.starting != nil {
		select {
		case err := <-d.starting:
			if d.starting, d.asked = nil, (time.Time{}); err != nil {
				return "", err
			}
		default:
			return "the provider has not returned", nil
		}
	}
	if err := d.ask(ctx); err != nil {
		return "", err
	}
	switch p := d.progress; {
	case d.silence > 0:
		return "the provider does not answer", nil
	case p.Busy != "":
		d.seen = true
		return cluster.Pending("the provider is busy with " + p.Busy), nil
	case p.Failure != "" && (d.ours || d.seen): // otherwise it is an old one, and whoever started this run wants another try
		return "", errors.New(p.Failure)
	case p.Behind && d.starts == maxStarts:
		return "", errors.New("the provider does not take up the change")
	case d.starts == 0, p.Behind: // again, if another's change came between
		if err := d.lease.Hold(ctx); err != nil {
			return "", err
		}
		d.starts, d.ours, d.starting = d.starts+1, true, make(chan error, 1)
		go func(result chan<- error) { result <- d.upgrade.Start(ctx) }(d.starting)
		return "the provider has not returned", nil
	}
	return "", nil
}

func (d *driver) ask(ctx context.Context) error {
	if time.Since(d.asked) < d.poll() {
		return nil
	}
	progress, err := d.upgrade.Progress(ctx)
	if d.asked = time.Now(); err == nil {
		if progress.Busy != "" && progress.Busy != d.progress.Busy {
			d.say(ctx, state.Detail, "", "following %s", progress.Busy)
		}
		d.progress, d.silence = progress, 0
	} else if d.silence++; d.silence >= maxSilence {
		return err
	}
	return nil
}

// stop keeps a change of ours from going further, where the provider can, and says so where it cannot.
func (d *driver) stop(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	progress, err := d.upgrade.Progress(ctx)
	stopper, can := d.upgrade.(provider.Stopper)
	switch {
	case err != nil:
		d.notes = append(d.notes, fmt.Sprintf("The provider may still be at work, and could not be asked: %v.", err))
	case progress.Busy == "":
	case !can || !d.ours:
		d.notes = append(d.notes, fmt.Sprintf("The provider goes on with %s, which this run cannot stop.", progress.Busy))
	default:
		note := fmt.Sprintf("The provider was told to stop %s.", progress.Busy)
		if err := stopper.Stop(ctx); err != nil {
			note = fmt.Sprintf("The provider goes on with %s, and refused to stop: %v.", progress.Busy, err)
		}
		d.notes = append(d.notes, note)
	}
}
