package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/algo"
)

func listGraphTests() []Test {
	return slices.Concat([]Test{
		{"graph/random-programs", checkRandomPrograms}, {"graph/independent-faults", checkIndependentFaults},
		{"graph/chain", checkChain}, {"graph/many-queues", checkConcurrentReplays}, {"graph/free-and-close", checkGraphLifetime},
		{"graph/no-allocation", checkReplayAllocations}, {"graph/sanitizer", checkSanitizedReplays},
		{"graph/cancel/direct", func(e *env) error { return checkCancellation(e, false) }},
		{"graph/cancel/replayed", func(e *env) error { return checkCancellation(e, true) }},
		{"graph/soak", checkReplaySoak},
	}, listGraphAlgoTests())
}

type words = lanes.Buffer[uint32]

// withGraph captures record, calls use with the graph, and closes it.
func (e *env) withGraph(record func(*lanes.Queue), use func(*lanes.Graph) error) error {
	g, err := e.Device().Capture(record)
	if err != nil {
		return err
	}
	return cmp.Or(use(g), g.Close())
}

// runOnNewDevice opens e's device again for work, so that no other test's queues and buffers affect it.
func (e *env) runOnNewDevice(work func(*env) error) error {
	device, err := lanes.Open(e.info.Name)
	if err != nil {
		return err
	}
	own := *e
	return cmp.Or(Test{run: work}.runOn(device, &own, false), device.Close())
}

// getDelay returns an argument of spin that takes a GPU far longer than a launch. Host devices do not overlap a queue's kernels.
func (e *env) getDelay() int {
	if e.info.Host {
		return 2
	}
	return 1 << 13
}

// spin returns 0 after iterationCount steps of xorshift, whose state is never zero.
func spin(iterationCount int) int {
	state := uint32(1)
	for range iterationCount {
		state ^= state << 13
		state ^= state >> 17
		state ^= state << 5
	}
	if state == 0 {
		return 1
	}
	return 0
}

// delayedStep sets dst[i] = 3*src[i] + id after a delay. Work-item 0 adds faultOffsets[id] to its index, so that the host can make it fault.
type delayedStep struct {
	dst, src, faultOffsets words
	id, delay              int
}

// faultOffset is beyond the length of every src.
const faultOffset = 1 << 24

func (k delayedStep) Run(t lanes.Thread) {
	index := t.Index() + spin(k.delay)
	if index == 0 {
		index += int(k.faultOffsets.At(t, k.id))
	}
	k.dst.In(t)[t.Index()] = 3*k.src.In(t)[index] + uint32(k.id)
}

// chainStep loads from its read-only inputs before anything else, and at indices that other groups have written.
type chainStep struct {
	dst, previous, older words // of equal lengths, a power of two
	shift                int
}

func (k chainStep) Run(t lanes.Thread) {
	i, mask := t.Index(), k.dst.Len()-1
	k.dst.In(t)[i] = 3*k.previous.At(t, (i+k.shift)&mask) + k.older.At(t, mask-i) ^ k.previous.At(t, 0)
}

// checkChain rotates three buffers through a long chain of launches with different group counts, between two pinned transfers.
// It detects a load that is moved above the wait of a dependent launch, and a stale line in a non-coherent cache.
func checkChain(e *env) error {
	lengths, stepCount, replayCount := []int{1 << 8, 1 << 14, 1 << 18}, 201, 1+e.scaleSize(64)
	if e.info.Host {
		lengths, stepCount = []int{1 << 7}, 21
	}
	for _, n := range lengths {
		itemCounts := generateValues(e, stepCount, func(e *env) int { return []int{n, n, n/2 + 1, 1 + e.random.IntN(n)}[e.random.IntN(4)] })
		shifts := generateValues(e, stepCount, func(e *env) int { return e.random.IntN(n) })
		pinned, host := lanes.Pinned[uint32](e.Queue, 3*n)
		all := lanes.Scratch[uint32](e.Queue, 3*n)
		getStart := func(step int) int { return step % 3 * n }
		getSlice := func(step int) words { return all.Slice(getStart(step), getStart(step)+n) }
		err := e.withGraph(func(q *lanes.Queue) {
			all.CopyFrom(q, pinned)
			for step, itemCount := range itemCounts {
				q.Launch(lanes.Over(itemCount), chainStep{getSlice(step + 2), getSlice(step + 1), getSlice(step), shifts[step]})
			}
			pinned.CopyFrom(q, all)
		}, func(g *lanes.Graph) (err error) {
			for replay := 0; replay < replayCount && err == nil; replay++ {
				if err := e.Wait(); err != nil {
					return err
				}
				expected := generateValues(e, 3*n, generateInteger[uint32])
				copy(host, expected)
				e.Replay(g)
				for step, itemCount := range itemCounts {
					dst, previous, older := expected[getStart(step+2):], expected[getStart(step+1):], expected[getStart(step):]
					for i := range itemCount {
						dst[i] = 3*previous[(i+shifts[step])&(n-1)] + older[n-1-i] ^ previous[0]
					}
				}
				err = expectElements(e, pinned, func(i int) uint32 { return expected[i] })
			}
			return err
		})
		if freeAll(pinned, all); err != nil {
			return fmt.Errorf("with %d elements: %w", n, err)
		}
	}
	return nil
}

// recordTwoSteps queues two steps on x that do not commute, through a temporary buffer. applyTwoSteps is its reference.
func recordTwoSteps(q *lanes.Queue, x words) {
	temporary := lanes.Scratch[uint32](q, x.Len())
	defer temporary.Free()
	algo.Copy(q, temporary, algo.Transform[uint32](x, timesThreePlus{1}))
	algo.Copy(q, x, algo.Transform[uint32](temporary, timesThreePlus{4}))
}

// applyTwoSteps returns an element, at first zero, after count runs of recordTwoSteps.
func applyTwoSteps(count int) (x uint32) {
	for range count {
		x = 3*(3*x+1) + 4
	}
	return x
}

// checkConcurrentReplays replays a graph, and another that nests it twice, from many queues at once. Interleaved replays would lose updates.
func checkConcurrentReplays(e *env) error {
	const queueCount = 8
	replayCount, x := 2+e.scaleSize(1000), lanes.Alloc[uint32](e.Queue, e.scaleSize(1<<18))
	defer x.Free()
	return e.withGraph(func(q *lanes.Queue) { recordTwoSteps(q, x) }, func(inner *lanes.Graph) error {
		return e.withGraph(func(q *lanes.Queue) {
			q.Replay(inner)
			q.Replay(inner)
		}, func(outer *lanes.Graph) error {
			var goroutines sync.WaitGroup
			var errs [queueCount]error
			for i := range errs {
				goroutines.Go(func() {
					errs[i] = e.runOnNewQueue(func(e *env) error {
						for range replayCount {
							e.Replay(inner)
							e.Replay(outer)
						}
						return nil
					})
				})
			}
			goroutines.Wait()
			expected := applyTwoSteps(3 * queueCount * replayCount)
			return cmp.Or(errors.Join(errs[:]...), expectElements(e, x, func(int) uint32 { return expected }))
		})
	})
}

// checkGraphLifetime frees a graph's input and closes the graph while replays are in flight. After each, it overwrites new buffers
// of the same size, which would reuse memory that was released too early.
func checkGraphLifetime(e *env) error {
	const n, replayCount = 100, 5
	return e.runOnNewDevice(func(e *env) error {
		input := pattern[uint32]{1, 1}
		src, dst, faultOffsets := lanes.From(e.Queue, input.generate(n)), lanes.Alloc[uint32](e.Queue, n), lanes.Alloc[uint32](e.Queue, 1)
		g, err := e.Device().Capture(func(q *lanes.Queue) {
			temporary := lanes.Scratch[uint32](q, n)
			defer temporary.Free()
			q.Launch(lanes.Over(n), delayedStep{temporary, src, faultOffsets, 0, e.getDelay()})
			q.Launch(lanes.Over(n), delayedStep{dst, temporary, faultOffsets, 0, e.getDelay()})
		})
		if err != nil {
			return err
		}
		for _, release := range []func() error{func() error { freeAll(src, faultOffsets); return nil }, g.Close} {
			dst.Write(e.Queue, make([]uint32, n))
			for range replayCount {
				e.Replay(g)
			}
			err = cmp.Or(err, release(), e.runOnNewQueue(func(e *env) error {
				for range 4 {
					defer lanes.From(e.Queue, make([]uint32, n)).Free()
				}
				return nil
			}), expectElements(e, dst, func(i int) uint32 { return 9 * input.Apply(i) }), e.expectError("used after Free", func(e *env) error {
				return src.ReadInto(e.Queue, make([]uint32, n))
			}))
		}
		if err = cmp.Or(err, g.Close()); err != nil {
			return err
		}
		if err := e.runOnNewQueue(func(e *env) error { e.Replay(g); return nil }); !errors.Is(err, lanes.ErrClosed) {
			return fmt.Errorf("a replay after Close: actual %w, expected %w", orNoError(err), lanes.ErrClosed)
		}
		dst.Free()
		if inUse, _ := e.Device().Usage(); inUse != 0 {
			return fmt.Errorf("%d bytes are in use after Graph.Close and Free, expected 0", inUse)
		}
		return nil
	})
}

// checkReplayAllocations takes the minimum of several rounds, since the count includes other goroutines' allocations.
func checkReplayAllocations(e *env) error {
	const roundCount, replayCount = 8, 20
	if e.info.Kind != "cuda" {
		return skipError("only cuda replays a graph without allocating")
	}
	return e.runOnNewDevice(func(e *env) error {
		x := lanes.Alloc[uint32](e.Queue, 1000)
		return e.withGraph(func(q *lanes.Queue) { recordTwoSteps(q, x) }, func(g *lanes.Graph) error {
			var counts []uint64
			for range roundCount {
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				for range replayCount {
					e.Replay(g)
				}
				runtime.ReadMemStats(&after)
				counts = append(counts, after.Mallocs-before.Mallocs)
				_ = e.Wait() // the queue retains the error
			}
			if slices.Min(counts) > 0 {
				return fmt.Errorf("rounds of %d replays made %v allocations, expected 0", replayCount, counts)
			}
			return expectElements(e, x, func(int) uint32 { return applyTwoSteps(roundCount * replayCount) })
		})
	})
}

// checkSanitizedReplays expects each replay to report a data race, or a read of a Scratch buffer that the graph has not written.
func checkSanitizedReplays(e *env) (errs error) {
	if !e.info.FindsRaces {
		return skipError("only check detects data races")
	}
	const n = 64
	for expected, getInput := range map[string]func(q *lanes.Queue, dst words) words{
		"data race on":                 func(_ *lanes.Queue, dst words) words { return dst },
		"read of uninitialized memory": func(q *lanes.Queue, _ words) words { return lanes.Scratch[uint32](q, n) },
	} {
		errs = errors.Join(errs, e.withGraph(func(q *lanes.Queue) {
			dst := lanes.Alloc[uint32](q, n)
			src := getInput(q, dst)
			defer freeAll(dst, src)
			q.Launch(lanes.Over(n), chainStep{dst, src, src, 1})
		}, func(g *lanes.Graph) error {
			replay := func(e *env) error { e.Replay(g); return nil }
			return cmp.Or(e.expectError(expected, replay), e.expectError(expected, replay))
		}))
	}
	return errs
}
