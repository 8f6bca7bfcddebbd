package collective_test

import (
	"math"
	"strings"
	"testing"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/algo"
	"github.com/lanes/lanes/collective"
	"github.com/lanes/lanes/lanestest"
)

func capture(t *testing.T, device *lanes.Device, record func(*lanes.Queue)) *lanes.Graph {
	t.Helper()
	graph, err := device.Capture(record)
	if err != nil {
		t.Fatal(err)
	}
	return graph
}

// testReplays replays collectives on two ranks, with launches between them. The first replay makes each call for the first time.
func testReplays(t *testing.T, q *lanes.Queue, c *collective.Comm) {
	const n = 6
	rank := c.Rank()
	input, sums, maxima, blocks := lanes.Alloc[float32](q, n), lanes.Alloc[float32](q, n), lanes.Alloc[float32](q, n), lanes.Alloc[float32](q, n)
	graph := capture(t, q.Device(), func(q *lanes.Queue) {
		algo.Copy[float32](q, sums, input)
		collective.AllReduce(q, c, sums, sums, collective.Sum)
		collective.AllReduce(q, c, maxima, input, collective.Max)
		algo.Copy[float32](q, blocks, input)
		collective.AllToAll(q, c, blocks, blocks)
		collective.Barrier(q, c)
	})
	for round := range 4 {
		getInput := func(rank, i int) float32 {
			if rank == 1 && i == round {
				return float32(math.NaN())
			}
			return float32((i + round) * (2*rank - 1) * (rank + 2))
		}
		values := make([]float32, n)
		for i := range values {
			values[i] = getInput(rank, i)
		}
		input.Write(q, values)
		q.Replay(graph)
		lanestest.Verify(t, q, sums, func(i int) float32 { return getInput(0, i) + getInput(1, i) })
		lanestest.Verify(t, q, maxima, func(i int) float32 { return max(getInput(0, i), getInput(1, i)) })
		lanestest.Verify(t, q, blocks, func(i int) float32 { return getInput(i/(n/2), rank*n/2+i%(n/2)) })
	}
}

// testFailedCapturesAndClose checks that a capture that fails on one rank leaves the job intact. It closes c.
func testFailedCapturesAndClose(t *testing.T, q *lanes.Queue, c *collective.Comm) {
	device, b := q.Device(), lanestest.New(t, q, 2, func(int) int32 { return 1 })
	allReduce := func(q *lanes.Queue) { collective.AllReduce(q, c, b, b, collective.Sum) }
	if c.Rank() == 1 {
		for expected, record := range map[string]func(*lanes.Queue){
			"AllReduce of 2 int32: dst.Len() = 1": func(q *lanes.Queue) { collective.AllReduce(q, c, b.Slice(0, 1), b, collective.Sum) },
			"Queue.Wait cannot be recorded":       func(q *lanes.Queue) { allReduce(q); _ = q.Wait(); allReduce(q) },
		} {
			if _, err := device.Capture(record); err == nil || !strings.Contains(err.Error(), expected) {
				t.Errorf("Capture returned %v, expected %q", err, expected)
			}
		}
	}
	graph := capture(t, device, allReduce)
	q.Replay(graph)
	lanestest.Verify(t, q, b, func(int) int32 { return 2 })

	if err := c.Close(); err != nil {
		t.Error(err)
	}
	late := device.Queue(t.Context())
	late.Replay(graph)
	if err := late.Close(); err == nil || !strings.Contains(err.Error(), "the Comm is closed") {
		t.Errorf("a replay after Comm.Close returned %v", err)
	}
}
