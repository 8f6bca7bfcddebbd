package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/suite/conformance"
)

type checkOptions struct {
	selectionFlags
	level, junitPath string
	seed             uint64
	count            int
	duration         time.Duration
	usesGraphs       bool

	out    *output
	counts statusCounts // of the current device
	junit  *junitReport
}

func newCheckCommand() *cobra.Command {
	c := &checkOptions{}
	command := &cobra.Command{
		Use:   "check",
		Short: "Compile kernels, run them on a device, and verify every result",
		Example: `  lanes check
  lanes check --level full --device all --junit report.xml
  lanes check --run '^copy/' --for 1h`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if c.count < 1 {
				return fmt.Errorf("--count must be positive, got %d", c.count)
			} else if command.Flags().Changed("for") && c.duration <= 0 {
				return fmt.Errorf("--for must be positive, got %v", c.duration)
			}
			c.out = newOutput(command, c.json)
			return cmp.Or(c.run(command.Context()), c.out.err)
		},
	}
	c.addFlags(command, "tests")
	flags := command.Flags()
	flags.StringVar(&c.level, "level", string(conformance.Quick), "test level: quick or full")
	flags.Uint64Var(&c.seed, "seed", 1, "random seed of the first round; each further round adds 1")
	flags.IntVar(&c.count, "count", 1, "number of rounds")
	flags.DurationVar(&c.duration, "for", 0, "repeat rounds for this `duration` on each device")
	flags.BoolVar(&c.usesGraphs, "graphs", false, "run the tests' launches, copies and fills as replays of graphs")
	flags.StringVar(&c.junitPath, "junit", "", "also write a JUnit XML report to this `file`")
	command.MarkFlagsMutuallyExclusive("count", "for")
	return command
}

func (c *checkOptions) run(ctx context.Context) error {
	level := conformance.Level(strings.ToLower(c.level))
	if level != conformance.Quick && level != conformance.Full {
		return fmt.Errorf("--level must be quick or full, got %q", c.level)
	}
	tests, err := filterByName(&c.selectionFlags, c.out, conformance.Tests(level), func(t conformance.Test) string { return t.Name })
	if len(tests) == 0 {
		return err
	}
	if c.junit, err = newJUnitReport(c.junitPath); err != nil {
		return err
	}
	devices, err := c.openDevices()
	var total statusCounts
	var failures []error
	for _, device := range devices {
		c.counts = statusCounts{}
		c.checkDevice(ctx, device, tests, conformance.Settings{Level: level, Seed: c.seed, Timeout: c.timeout, UsesGraphs: c.usesGraphs})
		failures = append(failures, c.counts.getError(device.Info().Name))
		total.add(c.counts)
	}
	if err == nil {
		c.out.printText("%d passed, %d failed, %d skipped on %s", total.passed, total.failed, total.skipped, joinNames(devices))
	}
	switch writeErr := c.junit.write(); {
	case total.fatal > 0:
		return exitError{exitTimeout, errors.Join(failures...)}
	case total.failed > 0:
		return exitError{exitFailed, errors.Join(failures...)}
	case err != nil || writeErr != nil:
		return errors.Join(err, writeErr)
	case ctx.Err() != nil:
		return errInterrupted
	case total.passed == 0:
		return exitf(exitUnavailable, "device %s: all %d tests were skipped", joinNames(devices), total.skipped)
	}
	return nil
}

func (c *checkOptions) checkDevice(ctx context.Context, device *lanes.Device, tests []conformance.Test, s conformance.Settings) {
	c.out.printText("%s", describeDevice(device.Info()))
	start := time.Now()
	for round := 0; round < c.count || time.Since(start) < c.duration; round++ {
		isExpired := func() bool { return round > 0 && c.duration > 0 && time.Since(start) >= c.duration }
		if !c.runRound(ctx, device, tests, s, isExpired) {
			return
		}
		s.Seed++
	}
}

// runRound runs tests once, and reports whether another round may follow.
func (c *checkOptions) runRound(ctx context.Context, device *lanes.Device, tests []conformance.Test, s conformance.Settings, isExpired func() bool) bool {
	step, done := c.out.startProgress(fmt.Sprintf("%s, seed %d", device.Info().Name, s.Seed), len(tests))
	defer done()
	var suite suiteSummary
	defer suite.flush(c.out)
	fatalTest := "" // the test that timed out or lost the device
	for _, test := range tests {
		result := conformance.Result{Device: device.Info().Name, Test: test.Name, Seed: s.Seed, Scale: 1}
		if fatalTest != "" {
			result.Status, result.Reason = conformance.Skip, "timeout or device lost in "+fatalTest
		} else if !isExpired() {
			result = test.Run(ctx, device, s)
		}
		if result.Status == "" || ctx.Err() != nil {
			return false
		}
		suite.add(c.out, result)
		c.report(result, s.Level, fatalTest != "")
		if result.Status == conformance.Timeout || result.Status == conformance.Lost {
			fatalTest = test.Name
		}
		step()
	}
	return fatalTest == ""
}

func (c *checkOptions) report(result conformance.Result, level conformance.Level, quiet bool) {
	c.counts.record(result.Status)
	if result.Status != conformance.Pass && result.Status != conformance.Skip {
		result.Reason += fmt.Sprintf("\nto repeat: lanes check --device %s --level %s --seed %d --run '^%s$'",
			result.Device, level, result.Seed, regexp.QuoteMeta(result.Test))
		if c.usesGraphs {
			result.Reason += " --graphs"
		}
	}
	c.junit.add(result)
	if c.json || result.Status != conformance.Pass && !quiet {
		c.out.printRecord(result, fmt.Sprintf("  %s %s: %s", strings.ToUpper(string(result.Status)), result.Test, strings.ReplaceAll(result.Reason, "\n", "\n    ")))
	}
}

// statusCounts counts test results. failed includes fatal, the tests that timed out or lost the device.
type statusCounts struct{ passed, failed, fatal, skipped int }

func (c *statusCounts) record(status conformance.Status) {
	switch status {
	case conformance.Pass:
		c.passed++
	case conformance.Skip:
		c.skipped++
	case conformance.Fail:
		c.failed++
	default:
		c.failed++
		c.fatal++
	}
}

func (c *statusCounts) add(other statusCounts) {
	*c = statusCounts{c.passed + other.passed, c.failed + other.failed, c.fatal + other.fatal, c.skipped + other.skipped}
}

// getError summarizes the failures on the named device. It returns nil if there are none.
func (c *statusCounts) getError(device string) error {
	summary := fmt.Sprintf("%d of %d tests failed", c.failed, c.passed+c.failed+c.skipped)
	switch {
	case c.fatal > 0:
		return fmt.Errorf("device %s: timeout or device lost; %s", device, summary)
	case c.failed > 0:
		return fmt.Errorf("device %s: %s", device, summary)
	}
	return nil
}

// suiteSummary adds up the results of one suite, for one line of text.
type suiteSummary struct {
	name                 string
	passed, tests, scale int
	seconds              float64
}

func (s *suiteSummary) add(out *output, result conformance.Result) {
	if name, _, _ := strings.Cut(result.Test, "/"); name != s.name {
		s.flush(out)
		*s = suiteSummary{name: name}
	}
	if s.tests++; result.Status == conformance.Pass {
		s.passed++
	}
	s.scale, s.seconds = max(s.scale, result.Scale), s.seconds+result.Seconds
}

func (s *suiteSummary) flush(out *output) {
	if s.tests > 0 {
		out.printText("  %-9s %d of %d passed in %.1f s%s", s.name, s.passed, s.tests, s.seconds, formatScale(s.scale))
	}
}
