package conformance

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/lanes/lanes"
)

// soakGraph applies recordTwoSteps to x. It can then fault, or run a loop until it is cancelled.
type soakGraph struct {
	graph                   *lanes.Graph
	x, output, faultOffsets words
	kind                    lanes.Buffer[loopKind]
	maxLoop                 loopKind // noLoop if cancellation does not stop loops
}

func (s *soakGraph) record(q *lanes.Queue) {
	recordTwoSteps(q, s.x)
	q.Launch(lanes.Over(s.x.Len()), delayedStep{s.output, s.x, s.faultOffsets, 0, 0})
	q.Launch(lanes.Over(s.x.Len()), selectedLoop{s.output, s.kind})
}

// runRound verifies replayCount-2 replays, and then has one fault and one cancelled.
func (s *soakGraph) runRound(e *env, replayCount int) error {
	replay := func(q *lanes.Queue, count int, offset uint32, loop loopKind) {
		s.x.Write(q, make([]uint32, s.x.Len()))
		s.faultOffsets.Write(q, []uint32{offset})
		s.kind.Write(q, []loopKind{loop})
		for range count {
			q.Replay(s.graph)
		}
	}
	loop := loopKind(e.random.Uint32N(uint32(s.maxLoop) + 1))
	err := cmp.Or(e.runOnNewQueue(func(e *env) error {
		replay(e.Queue, replayCount-2, 0, noLoop)
		return expectElements(e, s.x, func(int) uint32 { return applyTwoSteps(replayCount - 2) })
	}), e.expectError("index out of range", func(e *env) error {
		replay(e.Queue, 1, faultOffset, noLoop)
		return nil
	}), e.cancelAfter(time.Duration(e.random.IntN(200))*time.Microsecond, func(q *lanes.Queue) { replay(q, 1, 0, loop) }))
	s.output.Write(e.Queue, make([]uint32, s.output.Len())) // it follows the end of the cancelled replay
	return cmp.Or(err, e.Wait())
}

// checkReplaySoak replays a graph 100,000 times on a GPU at the full level, with a fault and a cancellation in every 100,
// and expects memory use to stop growing.
func checkReplaySoak(e *env) error {
	const batchCount, n = 5, 8
	replaysPerRound, roundCount := 100, e.scaleSize(100_000/batchCount/100)
	if e.info.Host && e.level == Quick {
		replaysPerRound = 10
	}
	return e.runOnNewDevice(func(e *env) error {
		s := &soakGraph{x: lanes.Alloc[uint32](e.Queue, n), output: lanes.Alloc[uint32](e.Queue, n), faultOffsets: lanes.Alloc[uint32](e.Queue, 1), kind: lanes.Alloc[loopKind](e.Queue, 1)}
		var err error
		if s.maxLoop, err = e.findMaxStoppableLoop(); err != nil {
			return err
		}
		return e.withGraph(s.record, func(g *lanes.Graph) error {
			s.graph = g
			var heapSizes, deviceSizes, residentSizes []int
			for batch := range batchCount {
				for round := range roundCount {
					if err := s.runRound(e, replaysPerRound); err != nil {
						return fmt.Errorf("batch %d, round %d: %w", batch, round, err)
					}
				}
				inUse, pooled := e.Device().Usage()
				deviceSizes, heapSizes, residentSizes = append(deviceSizes, inUse+pooled), append(heapSizes, measureHeap()), append(residentSizes, e.measureResidentSize())
			}
			// The first batch is a warm-up. The minimum of two samples excludes the temporary memory of a background compilation.
			computeGrowth := func(sizes []int) int { return min(sizes[3], sizes[4]) - min(sizes[1], sizes[2]) }
			if computeGrowth(deviceSizes) > 0 || computeGrowth(heapSizes) > 512<<10 || computeGrowth(residentSizes) > 16<<20 {
				return fmt.Errorf("after each %d replays, buffers use %v bytes, the Go heap has %v and the resident set %v; expected no growth",
					roundCount*replaysPerRound, deviceSizes, heapSizes, residentSizes)
			}
			return nil
		})
	})
}

// measureHeap returns the bytes of the reachable Go objects.
func measureHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// measureResidentSize returns the bytes of the process's resident set, which includes a driver's memory. It returns 0 outside Linux,
// and at the quick level, whose batches are too short for the size to settle.
func (e *env) measureResidentSize() int {
	if runtime.GOOS != "linux" || e.level == Quick {
		return 0
	}
	debug.FreeOSMemory()
	var totalPages, residentPages int
	text, _ := os.ReadFile("/proc/self/statm") // a sandbox may have no /proc
	_, _ = fmt.Sscan(string(text), &totalPages, &residentPages)
	return residentPages * os.Getpagesize()
}
