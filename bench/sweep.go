package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/sys/unix"

	"github.com/xmpi-go/xmpi/internal/proc"
)

const (
	// patience is how long a job may go without a result.
	patience = 20 * time.Second
	// maxFailures is how many points may end a contender's job before it is given up on a layout.
	maxFailures = 2
)

// heat is what one contender runs on one layout.
type heat struct {
	contender
	layout
	// alike holds the layouts that the results count for. A peer cannot tell those on one network apart.
	alike []layout
}

func plan(o *options, contenders []contender) (heats []*heat, points int) {
	for _, l := range o.selected() {
		for _, c := range contenders {
			same := slices.IndexFunc(heats, func(h *heat) bool { return h.contender.name == c.name && h.network == l.network })
			switch {
			case isPeer(c.name) && c.hosts != l.hosts:
			case isPeer(c.name) && same >= 0: // The first layout on a network has all the points of the others.
				heats[same].alike = append(heats[same].alike, l)
			default:
				heats, points = append(heats, &heat{c, l, []layout{l}}), points+len(l.points)
			}
		}
	}
	return heats, points
}

// sweep returns what it measured, even with an error. A peer's failure is only reported.
func sweep(ctx context.Context, o *options, contenders []contender) (results, error) {
	heats, points := plan(o, contenders)
	if points*o.passes <= 0 {
		return nil, errors.New("the options leave nothing to run")
	}
	// The bar is drawn seldom, since the cores that would draw it are being measured.
	bar := progressbar.NewOptions(points*o.passes, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(time.Second), progressbar.OptionClearOnFinish())
	measured, done := results{}, 0
	var failures []error
	for _, h := range slices.Repeat(heats, o.passes) {
		bar.Describe(fmt.Sprintf("%-7s %-9s", h.layout.name, h.contender.name))
		err := h.run(ctx, func(p point, micros float64) {
			for _, l := range h.alike {
				if slices.Contains(l.points, p) {
					measured.add(l.name, p, h.contender.name, micros)
				}
			}
			_ = bar.Add(1)
		})
		if ctx.Err() != nil {
			return measured, context.Cause(ctx)
		}
		if err != nil {
			_ = bar.Clear()
			fmt.Fprintf(os.Stderr, "bench: %s on %s: %v\n", h.contender.name, h.layout.name, err)
			if !isPeer(h.contender.name) {
				failures = append(failures, fmt.Errorf("%s failed on %s", h.contender.name, h.layout.name))
			}
		}
		done += len(h.points)
		_ = bar.Set(done)
	}
	return measured, errors.Join(failures...)
}

// run starts one job, and another for the threads, which need a slower mode of the peers. After a
// point that fails, a new job takes the rest.
func (h *heat) run(ctx context.Context, report func(point, float64)) (err error) {
	var at *site
	if isPeer(h.contender.name) {
		if at, err = newSite(h.network); err != nil {
			return err
		}
		defer at.close()
	}
	var failures []error
	for left := h.points; len(left) > 0 && len(failures) <= maxFailures && ctx.Err() == nil; {
		points := left
		if threads := slices.IndexFunc(left, func(p point) bool { return p.Case == "threads" }); threads > 0 {
			points = left[:threads]
		}
		command := append(h.command(h.layout, at), "--quick")
		for _, p := range points {
			command = append(command, p.argument())
		}
		if at != nil {
			command = at.onFirstHost(command)
		}
		done, err := runJob(ctx, command, points, report)
		if left = left[done:]; done < len(points) {
			failures = append(failures, fmt.Errorf("%s: %w", left[0], cmp.Or(err, errors.New("no result"))))
			left = left[1:]
		} else if err != nil {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

// runJob returns how many of the points the command measured.
func runJob(ctx context.Context, command []string, points []point, report func(point, float64)) (done int, err error) {
	defer proc.Sweep(func(int, unix.WaitStatus) {})
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var complaint proc.Tail
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stderr, cmd.WaitDelay = &complaint, time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return 0, err
	}
	defer context.AfterFunc(ctx, func() { output.Close() })()
	watchdog := time.AfterFunc(patience, func() { cancel(fmt.Errorf("no result in %v", patience)) })
	defer watchdog.Stop()
	for lines := bufio.NewScanner(output); lines.Scan(); {
		var p point
		var micros float64
		if _, err := fmt.Sscanf(lines.Text(), "%s %d %f us", &p.Case, &p.Bytes, &micros); err == nil && done < len(points) && p == points[done] {
			report(p, micros)
			watchdog.Reset(patience)
			done++
		}
	}
	if err := cmd.Wait(); err != nil {
		return done, fmt.Errorf("%w: %s", cmp.Or(context.Cause(ctx), err), complaint.String())
	}
	return done, nil
}
