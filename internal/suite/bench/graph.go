package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/algo"
	"github.com/lanes/lanes/internal/verify"
	"github.com/lanes/lanes/op"
)

const (
	graphKernelCount = 200
	graphRunCount    = 50 // in one measurement on a GPU, each followed by a wait
)

// The peers are in bench/peers/graph.cu.
func listGraphBenchmarks() []Benchmark {
	return []Benchmark{
		newIncrementBenchmark("graph/chain", 1, timeReplays),
		newIncrementBenchmark("graph/independent", graphKernelCount, timeReplays),
		newIncrementBenchmark("graph/replay-host/chain", 1, timeReplayCalls),
		newIncrementBenchmark("graph/replay-host/independent", graphKernelCount, timeReplayCalls),
		newIncrementBenchmark("graph/capture", 1, timeCaptures),
		{"graph/pipeline/replayed", func(e *env) error { return timePipeline(e, true) }},
		{"graph/pipeline/direct", func(e *env) error { return timePipeline(e, false) }},
		{"launch/cancel", timeCancellation},
	}
}

// incrementGraph is graphKernelCount launches of increment, which take the buffers in rotation.
type incrementGraph struct {
	graph       *lanes.Graph
	buffers     []floats
	grid        lanes.Range
	replayCount int
}

func (g *incrementGraph) record(q *lanes.Queue) {
	for i := range graphKernelCount {
		q.Launch(g.grid, increment{g.buffers[i%len(g.buffers)]})
	}
}

func (g *incrementGraph) replay(e *env) {
	e.Replay(g.graph)
	g.replayCount++
}

// newIncrementBenchmark returns a benchmark that calls measure with a graph on bufferCount buffers, and then verifies the buffers.
func newIncrementBenchmark(name string, bufferCount int, measure func(*env, *incrementGraph) error) Benchmark {
	return Benchmark{name, func(e *env) (err error) {
		groupSize := 256
		if e.Device().Info().FindsRaces {
			groupSize = 4
		}
		groupCount := e.scaleSize(64)
		g := &incrementGraph{grid: lanes.Groups(groupCount).Of(groupSize)}
		for range bufferCount {
			x := lanes.Alloc[float32](e.Queue, groupCount*groupSize)
			defer x.Free()
			g.buffers = append(g.buffers, x)
		}
		if g.graph, err = e.Device().Capture(g.record); err != nil {
			return err
		}
		err = measure(e, g)
		expected := float32(g.replayCount * graphKernelCount / bufferCount)
		for _, x := range g.buffers {
			err = cmp.Or(err, verify.OnHost(e.Queue, x, func(int) float32 { return expected }, verify.Tolerance{}))
		}
		return cmp.Or(err, g.graph.Close())
	}}
}

// timeWaitedRuns records the wall-clock time of a call of work and a Wait.
func (e *env) timeWaitedRuns(work func()) error {
	return e.timeOnHost(e.scaleSize(graphRunCount), func() {
		work()
		_ = e.Wait() // the queue retains the error
	})
}

// timeReplays records the wall-clock time of a replay, divided by its number of kernels.
func timeReplays(e *env, g *incrementGraph) error {
	err := e.timeWaitedRuns(func() { g.replay(e) })
	e.result.Seconds /= graphKernelCount
	return err
}

// timeReplayCalls records the time and the allocations of a call of Replay on an idle queue, without the wait.
func timeReplayCalls(e *env, g *incrementGraph) error {
	runCount := e.scaleSize(graphRunCount)
	err := e.recordMedian(func() (total time.Duration, err error) {
		for range runCount {
			start := time.Now()
			g.replay(e)
			total += time.Since(start)
			err = e.Wait()
		}
		return total / time.Duration(runCount), err
	})
	var before, after runtime.MemStats
	for range 3 { // the first rounds grow the queue's records of incomplete commands
		err = cmp.Or(err, e.Wait())
		runtime.ReadMemStats(&before)
		for range runCount {
			g.replay(e)
		}
		runtime.ReadMemStats(&after)
	}
	e.result.Allocs = float64(after.Mallocs-before.Mallocs) / float64(runCount)
	return err
}

// timeCaptures records the time of a Capture whose kernel is compiled, up to the end of the graph's first replay.
func timeCaptures(e *env, g *incrementGraph) error {
	return e.recordMedian(func() (time.Duration, error) {
		if err := g.graph.Close(); err != nil {
			return 0, err
		}
		start := time.Now()
		graph, err := e.Device().Capture(g.record)
		if err != nil {
			return 0, err
		}
		g.graph = graph
		g.replay(e)
		err = e.Wait()
		return time.Since(start), err
	})
}

// timePipeline times a reduction and a scan of 2^12 keys, then a selection and a sort of the prefix sums.
func timePipeline(e *env, isReplayed bool) error {
	n := e.scaleSize(1 << 12)
	keys, expectedSums, expectedTotal := make([]uint32, n), make([]uint32, n), uint32(0)
	for i := range keys {
		keys[i] = randomKey[uint32]{bits: 64}.Apply(i)
		expectedSums[i], expectedTotal = expectedTotal, expectedTotal+keys[i]
	}
	expectedOdd := slices.DeleteFunc(slices.Clone(expectedSums), func(sum uint32) bool { return sum%2 == 0 })
	slices.Sort(expectedSums)

	src, sums, odd := lanes.From(e.Queue, keys), lanes.Alloc[uint32](e.Queue, n), lanes.Alloc[uint32](e.Queue, n)
	total, count := lanes.Alloc[uint32](e.Queue, 1), lanes.Alloc[int](e.Queue, 1)
	enqueue := func(q *lanes.Queue) {
		algo.Reduce(q, total, src, 0, op.Sum[uint32]{})
		algo.Scan(q, sums, src, 0, op.Sum[uint32]{})
		algo.Select(q, odd, count, sums, algo.Transform(sums, isOdd[uint32]{}))
		algo.Sort(q, sums)
	}
	work := func() { enqueue(e.Queue) }
	if isReplayed {
		graph, err := e.Device().Capture(enqueue)
		if err != nil {
			return err
		}
		defer graph.Close()
		work = func() { e.Replay(graph) }
	}
	return cmp.Or(e.timeWaitedRuns(work), expectValues(e, total, expectedTotal), expectValues(e, count, len(expectedOdd)),
		expectValues(e, odd, expectedOdd...), expectValues(e, sums, expectedSums...), expectValues(e, src, keys...))
}

// expectValues checks that b starts with expected, and frees b.
func expectValues[T comparable](e *env, b lanes.Buffer[T], expected ...T) error {
	defer b.Free()
	return verify.OnHost(e.Queue, b.Slice(0, len(expected)), func(i int) T { return expected[i] }, verify.Tolerance{})
}

// timeCancellation records the time from the cancellation of an endless kernel that fills the device until another queue has overwritten its buffer.
func timeCancellation(e *env) error {
	const startDelay = 10 * time.Millisecond
	if info := e.Device().Info(); info.Kind == "go" || info.Kind == "opencl" && !info.Host {
		return fmt.Errorf("%w: cancellation may not stop a loop on %s", errors.ErrUnsupported, info.Name)
	}
	n := e.scaleSize(1 << 20)
	x, zeros := lanes.Alloc[uint32](e.Queue, n), lanes.Alloc[uint32](e.Queue, n)
	defer x.Free()
	defer zeros.Free()
	return e.recordMedian(func() (time.Duration, error) {
		ctx, cancel := context.WithCancel(e.ctx)
		q := e.Device().Queue(ctx)
		q.Launch(lanes.Over(n), endlessLoop{x})
		time.Sleep(startDelay)
		start := time.Now()
		cancel()
		x.CopyFrom(e.Queue, zeros)
		err := e.Wait()
		elapsed := time.Since(start)
		if actual := q.Close(); !errors.Is(actual, context.Canceled) {
			return 0, fmt.Errorf("the cancelled queue returned %w, expected %w", actual, context.Canceled)
		}
		return elapsed, err
	})
}
