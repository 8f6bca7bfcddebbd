// Package conformance implements the suites of lanes check. go test runs the same suites.
package conformance

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/runtime/engine"
)

//go:embed *.go
var source embed.FS
var _ = lanes.Register(source)

// Level selects the number of tests and their input sizes.
type Level string

// The levels.
const (
	Quick Level = "quick"
	Full  Level = "full"
)

// Test is one check of a device. Its name starts with its suite's.
type Test struct {
	Name string
	run  func(*env) error
}

// Tests lists the tests of a level.
func Tests(level Level) []Test {
	return slices.Concat(listLanguageTests(), listFMATests(), listStandardTests(), listBufferTests(), listCopyTests(level), listWarpTests(), listGroupTests(), listAtomicTests(), listMisuseTests(), listAsyncTests(level), listHalfTests(), listFunctionTests(), listApproxTests(), listAlgoTests(), listGraphTests())
}

// Status is the outcome of a test.
type Status string

// The statuses.
const (
	Pass    Status = "pass"
	Fail    Status = "fail"
	Skip    Status = "skip"
	Timeout Status = "timeout"
	Lost    Status = "lost"
)

// Result describes one run of a test on a device.
type Result struct {
	Device  string  `json:"device"`
	Test    string  `json:"test"`
	Status  Status  `json:"status"`
	Reason  string  `json:"reason"`
	Seconds float64 `json:"seconds"`
	Seed    uint64  `json:"seed"`
	Scale   int     `json:"scale"` // the test did 1/Scale of the full level's work on a GPU
}

// Settings holds the parameters of a test run.
type Settings struct {
	Level   Level
	Seed    uint64
	Timeout time.Duration
	// FailOnOutOfMemory is for a device that is known to be large enough. Otherwise such a test is skipped.
	FailOnOutOfMemory bool
	// UsesGraphs makes the device run its launches, copies and fills as replays of graphs.
	UsesGraphs bool
}

// env is the state of a running test.
type env struct {
	*lanes.Queue
	ctx    context.Context
	info   lanes.Info
	level  Level
	random *rand.Rand
	scale  int
}

// scales holds the divisor of input sizes for each kind of host device, and for a GPU under "".
var scales = map[Level]map[string]int{
	Quick: {"": 64, "opencl": 1 << 10, "cpu": 1 << 10, "go": 1 << 10, "check": 1 << 14},
	Full:  {"": 1, "opencl": 1 << 7, "cpu": 1 << 7, "go": 1 << 7, "check": 1 << 11},
}

// scaleSize returns the size for this device and level that corresponds to n on a GPU at the full level.
func (e *env) scaleSize(n int) int {
	kind := ""
	if e.info.Host {
		kind = e.info.Kind
	}
	e.scale = scales[e.level][kind]
	return (n + e.scale - 1) / e.scale
}

// skipError is the error of a test that does not apply.
type skipError string

func (s skipError) Error() string { return string(s) }

// Run runs t on device. It returns when ctx is cancelled or s.Timeout expires, even if the device hangs.
func (t Test) Run(ctx context.Context, device *lanes.Device, s Settings) Result {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	name := fnv.New64a()
	_, _ = name.Write([]byte(t.Name))
	e := &env{ctx: ctx, info: device.Info(), level: s.Level, random: rand.New(rand.NewPCG(s.Seed, name.Sum64())), scale: 1}
	result, start := Result{Device: e.info.Name, Test: t.Name, Status: Pass, Seed: s.Seed, Scale: 1}, time.Now()
	done := make(chan error, 1)
	go func() { done <- t.runOn(device, e, s.UsesGraphs) }()
	var err error
	select {
	case err = <-done:
		result.Scale = e.scale
	case <-ctx.Done():
		err = ctx.Err()
	}
	result.Seconds = time.Since(start).Seconds()
	if err != nil {
		result.Status, result.Reason = classifyError(err, e.info, s), err.Error()
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		result.Status, result.Reason = Timeout, fmt.Sprintf("timeout after %v", s.Timeout)
	}
	return result
}

func (t Test) runOn(device *lanes.Device, e *env, usesGraphs bool) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("panic: %v\n%s", failure, debug.Stack())
		}
	}()
	e.Queue = device.Queue(e.ctx)
	engine.GetQueue(e.Queue).SetAutoCapture(usesGraphs)
	err = t.run(e)
	if closeErr := e.Close(); err == nil {
		return closeErr
	}
	return err
}

func classifyError(err error, info lanes.Info, s Settings) Status {
	_, skipped := errors.AsType[skipError](err)
	switch {
	case errors.Is(err, lanes.ErrDeviceLost):
		return Lost
	case skipped, errors.Is(err, lanes.ErrOutOfMemory) && !s.FailOnOutOfMemory, isPredictedRejection(err, info):
		return Skip
	}
	return Fail
}

// isPredictedRejection reports whether err rejects a kernel for a capability that info does not have.
func isPredictedRejection(err error, info lanes.Info) bool {
	for field, isPresent := range map[string]bool{
		"Float64": info.Float64, "Subnormals": info.Subnormals, "ExactDivision": info.ExactDivision,
		"Atomics64": info.Atomics64, "ForwardProgress": info.ForwardProgress,
	} {
		if !isPresent && errors.Is(err, errors.ErrUnsupported) && strings.Contains(err.Error(), "Info."+field) {
			return true
		}
	}
	return false
}

// mixBits is SplitMix64's output function. Both the host and kernels generate test data with it.
func mixBits(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
