package lanes

import (
	"errors"
	"runtime"

	"github.com/lanes/lanes/internal/runtime/engine"
)

// Graph is recorded commands that [Queue.Replay] queues with one call, like a CUDA graph. It is safe for concurrent use.
// It keeps the memory of its buffers, even after [Buffer.Free], until it is closed or unreachable.
type Graph struct {
	core   *engine.Graph
	device *Device // an unreachable Device is closed
}

// Capture calls record with a queue that records its commands and runs none of them, and returns them as a graph.
// A kernel's fields and range are recorded by value, so values that change between replays belong in buffers.
//
// A call that waits or takes host memory cannot be recorded: Wait, Close, Mark, Read, ReadInto, Write and From.
// Capture returns an error that names it, or the first error of any other call, such as a kernel that does not compile.
//
// A buffer from [Alloc] or [Scratch] on q is new in each replay: that of Alloc is zeroed again. q is closed when record returns.
func (d *Device) Capture(record func(q *Queue)) (*Graph, error) {
	if record == nil {
		return nil, errors.New("Device.Capture: record is nil")
	}
	g := &Graph{device: d}
	var err error
	g.core, err = d.core.Capture(func(core *engine.Queue) {
		q := &Queue{queueHandle: engine.NewQueueHandle(core), device: d}
		defer q.freeCachedValues()
		record(q)
	})
	if err != nil {
		return nil, err
	}
	engine.CloseGraphWhenUnreachable(g, g.core)
	return g, nil
}

// Replay queues the commands of g. Results, errors and ordering with other queues are as if they were all queued by this call,
// but on cuda, launches that access different bytes may overlap.
func (q *Queue) Replay(g *Graph) {
	if g == nil || g.core == nil {
		q.Fail(engine.AddCaller(errors.New("Queue.Replay: g is nil or zero; create it with Device.Capture")))
		return
	}
	q.core().Replay(g.core)
	runtime.KeepAlive(q)
	runtime.KeepAlive(g)
}

// Close releases the resources of g, once the replays already queued have completed. It does not wait, and returns nil.
// A later replay fails with [ErrClosed].
func (g *Graph) Close() error {
	if g != nil && g.core != nil {
		g.core.Close()
	}
	return nil
}
