// Package bench implements lanes bench. bench/peers times the same work under the same names.
package bench

import (
	"cmp"
	"context"
	"embed"
	"slices"
	"time"

	"github.com/lanes/lanes"
)

//go:embed basics.go calls.go warp.go group.go math.go algo.go batched.go mix_kernels.go graph_kernels.go draft_*.go
var source embed.FS
var _ = lanes.Register(source)

// Benchmark is a named measurement.
type Benchmark struct {
	Name string
	run  func(*env) error
}

// Result is the measurement of one benchmark on one device.
type Result struct {
	Device  string  `json:"device"`
	Name    string  `json:"benchmark"`
	Seconds float64 `json:"seconds"`               // the median for one run
	Bytes   int     `json:"bytes,omitempty"`       // the minimum memory traffic
	Scratch int     `json:"scratch,omitempty"`     // bytes
	Ranges  int     `json:"ranges,omitempty"`      // of a batched copy
	Allocs  float64 `json:"allocations,omitempty"` // on Go's heap, for one run
	Scale   int     `json:"scale"`                 // the input was 1/Scale of a GPU's
	Peer    float64 `json:"peer_seconds,omitempty"`
}

// All lists the benchmarks. The first times a cold compiler, so it must run first.
func All() []Benchmark {
	return slices.Concat(listBasics(), listGraphBenchmarks(), listCalls(), listBatchedCopies(), listWarpSums(), listGroupKernels(), listMixedKernels(), listCorpus(), listAlgorithms(), listRandomBenchmarks(), listMathFunctions(), []Benchmark{{"ulp/sin", sweepSine}, {"collective/queued", queueCollectives}})
}

type env struct {
	*lanes.Queue
	ctx    context.Context
	result *Result
}

// Run runs the benchmark, and checks its result. It returns when ctx is cancelled, even if the driver hangs.
func (b Benchmark) Run(ctx context.Context, device *lanes.Device) (Result, error) {
	result, done := Result{Device: device.Info().Name, Name: b.Name, Scale: 1}, make(chan error, 1)
	go func() {
		e := &env{device.Queue(ctx), ctx, &result}
		err := b.run(e)
		done <- cmp.Or(e.Close(), err)
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return Result{}, ctx.Err()
	}
}

var hostScales = map[string]int{"go": 1 << 6, "check": 1 << 12}

// scaleSize returns the size for this device that corresponds to n on a GPU.
func (e *env) scaleSize(n int) int {
	e.result.Scale = max(hostScales[e.Device().Info().Kind], 1)
	return (n + e.result.Scale - 1) / e.result.Scale
}

// scaleSizeOnHost reduces n on every host device, for a benchmark whose peer runs only on a GPU.
func (e *env) scaleSizeOnHost(n int) int {
	if info := e.Device().Info(); info.Host {
		e.result.Scale = 128 * max(hostScales[info.Kind], 1<<6)
	}
	return max(n/e.result.Scale, 1)
}

const repeatCount = 9

// recordMedian records the median of repeatCount measurements, after one warm-up.
func (e *env) recordMedian(measure func() (time.Duration, error)) (err error) {
	var times [1 + repeatCount]time.Duration
	for i := range times {
		if times[i], err = measure(); err != nil {
			return err
		}
	}
	slices.Sort(times[1:])
	e.result.Seconds = times[1+repeatCount/2].Seconds()
	return nil
}

// timeOnDevice times the commands that work enqueues, between two events.
func (e *env) timeOnDevice(work func()) error {
	return e.recordMedian(func() (time.Duration, error) {
		start := e.Mark()
		work()
		return e.Mark().Since(start)
	})
}

// timeOnHost measures the wall-clock time of n calls of work and a final Wait, and records the time per call.
func (e *env) timeOnHost(n int, work func()) error {
	err := e.recordMedian(func() (time.Duration, error) {
		start := time.Now()
		for range n {
			work()
		}
		err := e.Wait()
		return time.Since(start), err
	})
	e.result.Seconds /= float64(n)
	return err
}
