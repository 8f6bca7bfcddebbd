package engine_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/compiler/target"
	"github.com/lanes/lanes/internal/runtime/driver"
)

func runGraphTest(t *testing.T, test func(f *fixture)) {
	t.Helper()
	runTestOnTarget(t, target.Target{Backend: target.NoCode, HasGraphs: true, HasDependentLaunch: true, CoarseningThreshold: 1 << 10}, test)
}

func (f *fixture) capture(record func(q *queue)) *lanes.Graph {
	f.Helper()
	g, err := f.device.Capture(func(q *lanes.Queue) { record(&queue{Queue: q}) })
	f.expectError(err, nil)
	f.graphs = append(f.graphs, g)
	return g
}

// captureChain records an increment from each of buffers to the next.
func (f *fixture) captureChain(buffers ...buffer) *lanes.Graph {
	return f.capture(func(q *queue) {
		for i := range len(buffers) - 1 {
			q.increment(buffers[i+1], buffers[i])
		}
	})
}

func TestAnyScheduleOfAGraphMatchesTheRecordedOrder(t *testing.T) {
	runGraphTest(t, func(f *fixture) {
		const length, commandCount = 32, 60
		random, q := rand.New(rand.NewPCG(1, 2)), f.newQueue()
		for range 20 {
			models := [2][]byte{make([]byte, length), slices.Repeat([]byte{100}, length)}
			buffers := [2]buffer{f.newBuffer(models[0]...), f.newBuffer(models[1]...)}
			q.Replay(f.capture(func(q *queue) {
				for range commandCount {
					i, size, addend := random.IntN(2), 1+random.IntN(1+random.IntN(length/2)), byte(random.IntN(2))
					to, from := random.IntN(length-size), random.IntN(length-size)
					if dst, src := buffers[i].Slice(to, to+size), buffers[1-i].Slice(from, from+size); addend == 1 {
						q.increment(dst, src)
					} else {
						dst.CopyFrom(q.Queue, src)
					}
					for j := range size {
						models[i][to+j] = models[1-i][from+j] + addend
					}
				}
			}))
			f.expectContents(buffers[0], models[0]...)
			f.expectContents(buffers[1], models[1]...)
		}
	})
}

func TestIndependentLaunchesFormTwoChains(t *testing.T) {
	runGraphTest(t, func(f *fixture) {
		const count = 40
		src, dst := f.newBuffer(1), f.newBuffer(make([]byte, count)...)
		f.capture(func(q *queue) {
			for i := range count {
				q.increment(dst.Slice(i, i+1), src)
			}
		})
		depths := make([]int, count)
		for i, node := range f.fake.graphs[0].nodes {
			for _, predecessor := range node.Predecessors {
				depths[i] = max(depths[i], depths[predecessor]+1)
			}
		}
		if depth := slices.Max(depths); depth > count/2+2 {
			f.Errorf("the longest path has %d edges among %d independent nodes", depth, count)
		}
	})
}

func TestOnlyBuffersThatEarlierNodesWriteArePending(t *testing.T) {
	runGraphTest(t, func(f *fixture) {
		a, b, c := f.newBuffer(1), f.newBuffer(0), f.newBuffer(0)
		f.capture(func(q *queue) {
			q.increment(b, a)
			q.increment(c, a)
		})
		f.captureChain(a, b, c)
		for i, expected := range []uint64{0, 1 << 1} {
			f.expectEqual("PendingWrites", f.fake.graphs[i].nodes[1].Launch.Program.(*abi.Artifact).GraphNode.PendingWrites, expected)
		}
	})
}

func TestFailedNodePoisonsOnlyItsOwnAndLaterOutputs(t *testing.T) {
	runGraphTest(t, func(f *fixture) {
		a, b, c, d, snapshot := f.newBuffer(1), f.newBuffer(0), f.newBuffer(0), f.newBuffer(0), f.newBuffer(0)
		g, q := f.captureChain(a, b, c, d), f.newPausedQueue()
		q.Replay(g)
		snapshot.CopyFrom(q.Queue, d)
		q.Replay(g)
		q.step(5)
		q.failNext(&driver.StepError{Step: 2, Err: errInjected})
		q.resume()
		f.expectError(q.Wait(), errInjected)
		f.expectContents(snapshot, 4)
		f.expectContents(b, 2)
		f.expectPoisoned(c, errInjected)
		f.expectPoisoned(d, errInjected)
	})
}

func TestReplayStopsAtItsFirstPoisonedInput(t *testing.T) {
	runGraphTest(t, func(f *fixture) {
		a, b, late, c := f.newBuffer(1), f.newBuffer(0), f.newBuffer(0), f.newBuffer(0)
		g := f.capture(func(q *queue) {
			q.increment(b, a)
			q.increment(c, late)
		})
		writer, q := f.newPausedQueue(), f.newQueue()
		writer.increment(late, a)
		q.Replay(g)
		f.expectSubmitted(q, "")
		writer.failNext(errInjected)
		f.expectMessage(q.Wait(), "field src: elements [0:1] of a buffer of length 1 are poisoned")
		f.expectContents(b, 2)
		f.expectPoisoned(c, errInjected)

		q = f.newQueue()
		late.Write(q.Queue, []byte{7})
		q.Replay(g)
		f.expectError(q.Wait(), nil)
	})
}

func TestReplayOrdersOnlyConflictingCommands(t *testing.T) {
	runGraphTest(t, func(f *fixture) {
		a, b, c, unrelated := f.newBuffer(1), f.newBuffer(0), f.newBuffer(0), f.newBuffer(0, 0, 0)
		g, consumer := f.captureChain(a, b, c), f.captureChain(c, f.newBuffer(0), f.newBuffer(0))
		disjoint := f.captureChain(a, unrelated.Slice(0, 1), unrelated.Slice(1, 2))
		first := f.newPausedQueue()
		first.Replay(g)
		for _, each := range []struct {
			issue    func(q *queue)
			expected string
		}{
			{func(q *queue) { q.Replay(disjoint) }, "1:launch 1:launch"},
			{func(q *queue) { q.increment(unrelated.Slice(2, 3), a) }, "1:launch"},
			{func(q *queue) { q.increment(f.newBuffer(0), b) }, ""},
			{func(q *queue) { q.Replay(consumer) }, ""},
			{func(q *queue) { q.Replay(g) }, ""},
			{func(q *queue) { q.increment(a, a) }, ""},
		} {
			q := f.newQueue()
			each.issue(q)
			f.expectSubmitted(q, each.expected)
		}
		first.resume()
		f.expectContents(c, 3)
		f.expectContents(a, 2)
	})
}

func TestGraphKeepsFreedMemoryUntilItsReplaysComplete(t *testing.T) {
	runGraphTest(t, func(f *fixture) {
		a, b, c := f.newBuffer(1), f.newBuffer(0), f.newBuffer(0)
		g, q := f.captureChain(a, b, c), f.newPausedQueue()
		expectInUse := func(blockCount int) {
			f.Helper()
			synctest.Wait()
			inUse, _ := f.device.Usage()
			f.expectEqual("the bytes in use", inUse, blockCount*256)
		}
		b.Free()
		q.Replay(g)
		f.expectError(g.Close(), nil)
		expectInUse(3)
		q.resume()
		f.expectContents(c, 3)
		expectInUse(2)
		f.expectEqual("isClosed", f.fake.graphs[0].isClosed, true)
	})
}

func TestOnlyAGraphOfLongKernelsIsTuned(t *testing.T) {
	deviceTarget := newGPUTarget()
	deviceTarget.HasGraphs = true
	setTierVariables(t, "", "")
	for _, c := range []struct {
		divisor    time.Duration
		graphCount int
		expected   time.Duration
	}{{1, 2, time.Millisecond}, {1000, 1, 4 * time.Millisecond}} {
		runTierTestOnTarget(t, deviceTarget, func(f *tierFixture) {
			f.fake.simulateLaunch = func(a *abi.Artifact, _ *driver.Launch) time.Duration { return getDuration(a) / c.divisor }
			g := f.capture(func(q *queue) {
				q.Launch(f.grid, f.kernel)
				q.Launch(f.grid, f.kernel)
			})
			for range steadyLaunchCount {
				f.q.Replay(g)
				f.expectError(f.q.Wait(), nil)
				synctest.Wait()
			}
			last := f.q.stream.operations[len(f.q.stream.operations)-1].artifact
			f.expectEqual("the number of driver graphs", len(f.fake.graphs), c.graphCount)
			f.expectEqual("IsNode", last.GraphNode.IsNode, true)
			f.expectEqual("the duration of the last program", getDuration(last), c.expected)
		})
	}
}

func TestKernelThatWritesPinnedMemoryFollowsEveryChain(t *testing.T) {
	runGraphTest(t, func(f *fixture) {
		const count = 20
		src, dst := f.newBuffer(1), f.newBuffer(make([]byte, count)...)
		pinned, _ := lanes.Pinned[byte](f.newQueue().Queue, 1)
		f.capture(func(q *queue) {
			for i := range count {
				q.increment(dst.Slice(i, i+1), src)
			}
			q.increment(pinned, src)
		})
		isPredecessor := make([]bool, count)
		for _, node := range f.fake.graphs[0].nodes {
			for _, i := range node.Predecessors {
				isPredecessor[i] = true
			}
		}
		f.expectEqual("the first node that the last does not follow", slices.Index(isPredecessor, false), -1)
	})
}
