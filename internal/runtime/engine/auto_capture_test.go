package engine_test

import (
	"fmt"
	"testing"

	"github.com/lanes/lanes/internal/runtime/engine"
)

func TestAutoCaptureCollectsCommandsUntilAnotherEvent(t *testing.T) {
	runGraphTest(t, func(f *fixture) {
		a, b, c, d, q, other := f.newBuffer(1), f.newBuffer(0), f.newBuffer(0), f.newBuffer(0), f.newQueue(), f.newQueue()
		engine.GetQueue(q.Queue).SetAutoCapture(true)
		q.increment(b, a)
		c.CopyFrom(q.Queue, b)
		q.increment(d, c)
		other.increment(a, d)
		other.Fail(errInjected)
		other.increment(b, a)
		q.increment(c, a)
		q.increment(d, c)
		f.expectError(q.Wait(), nil)
		var nodeCounts []int
		for _, g := range f.fake.graphs {
			nodeCounts = append(nodeCounts, len(g.nodes))
		}
		f.expectEqual("the node counts of the graphs", fmt.Sprint(nodeCounts), "[3 1 1 2]")
		f.expectContents(d, 6)
		f.expectPoisoned(b, errInjected)
	})
}
