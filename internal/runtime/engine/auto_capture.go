package engine

import (
	"slices"
	"sync"
	"sync/atomic"
)

// autoCapture is the test mode of lanes check --graphs. Consecutive launches, copies and fills of one queue are collected in a
// Graph, which is replayed and closed before the device's next other command, wait, Fail or Free. Until then they do not start.
type autoCapture struct {
	isEnabled atomic.Bool

	mutex sync.Mutex // Lock order: this, then the device's mutex
	queue *Queue
	graph *Graph // nil if no command has been collected
}

// SetAutoCapture enables or disables autoCapture on the device of q.
func (q *Queue) SetAutoCapture(isEnabled bool) {
	q.device.autoCapture.flush()
	q.device.autoCapture.isEnabled.Store(isEnabled)
}

// collect adds c, a command of q, to the graph and reports true. If c must be issued directly, it replays the graph and reports false.
func (a *autoCapture) collect(q *Queue, c *command) bool {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.queue != q {
		a.replay()
	}
	if a.addCommand(q, c) {
		return true
	}
	a.replay()
	return false
}

func (a *autoCapture) addCommand(q *Queue, c *command) bool {
	q.device.mutex.Lock()
	defer q.device.mutex.Unlock()
	isRecordable := c.kind == kindLaunch || c.kind == kindPrintingLaunch || c.kind == kindCopy || c.kind == kindZeroFill
	usesFreedBuffer := slices.ContainsFunc(c.accesses, func(a access) bool { return a.allocation.isFreed.Load() })
	if !isRecordable || usesFreedBuffer || c.err != nil || q.isCapture || q.isClosed {
		return false
	}
	if a.graph == nil {
		a.queue, a.graph = q, newGraph(q.device)
		a.graph.isAutomatic = true
	}
	a.graph.addCommand(c)
	return true
}

// flush replays the collected commands, if there are any. The caller does not hold the device's mutex.
func (a *autoCapture) flush() {
	if a.isEnabled.Load() {
		a.mutex.Lock()
		defer a.mutex.Unlock()
		a.replay()
	}
}

func (a *autoCapture) replay() {
	q, g := a.queue, a.graph
	if a.queue, a.graph = nil, nil; g == nil {
		return
	}
	defer g.Close()
	if err := g.build(); err != nil {
		q.device.mutex.Lock()
		defer q.device.mutex.Unlock()
		q.fail(q.issuedSequence+1, err)
		return
	}
	q.Replay(g)
}
