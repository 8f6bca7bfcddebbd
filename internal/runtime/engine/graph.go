package engine

import (
	"runtime"
	"slices"
	"weak"

	"github.com/lanes/lanes/internal/runtime/cache"
)

// Graph is the commands of a Capture. A replay issues its steps, each as one command.
type Graph struct {
	device      *Device
	isAutomatic bool // autoCapture has created it

	// The device's mutex guards the rest. The commands and outputs are immutable once Capture has returned.

	commands    []*command
	steps       []*command       // recorded commands, and commands of kindReplay that each replace several
	segments    []*segment       // of the present and of earlier steps. While useCount is positive, buildSteps owns it
	tuning      *graphTuning     // nil if the steps are final
	guarded     []*cache.Program // the programs that have guards
	allocations map[*Allocation]struct{}

	useCount int // the calls of Replay and rebuild in progress, and the incomplete commands of kindReplay
	isClosed bool
	// outputs has the writes of the commands, which an invalid replay poisons even after Close.
	outputs map[output]struct{}
}

func newGraph(d *Device) *Graph {
	return &Graph{device: d, allocations: map[*Allocation]struct{}{}, outputs: map[output]struct{}{}}
}

// output is a range that a graph writes.
type output struct {
	allocation weak.Pointer[Allocation]
	interval
}

// addCommand takes ownership of c, and keeps the memory that it accesses.
func (g *Graph) addCommand(c *command) {
	g.commands = append(g.commands, c)
	for _, access := range c.accesses {
		if _, isKept := g.allocations[access.allocation]; !isKept {
			g.allocations[access.allocation] = struct{}{}
			access.allocation.graphCount++
		}
		if access.isWrite() {
			g.outputs[output{weak.Make(access.allocation), access.interval}] = struct{}{}
		}
	}
	if p := c.program; p != nil && len(p.Guards) > 0 && !slices.Contains(g.guarded, p) {
		g.guarded = append(g.guarded, p)
	}
}

// Close releases g once its replays have completed.
func (g *Graph) Close() {
	g.device.mutex.Lock()
	defer g.device.mutex.Unlock()
	g.closeLocked()
}

func (g *Graph) closeLocked() {
	g.isClosed = true
	delete(g.device.graphs, g)
	g.releaseIfUnused()
}

func (g *Graph) endUse() {
	g.useCount--
	g.releaseIfUnused()
}

func (g *Graph) releaseIfUnused() {
	if !g.isClosed || g.useCount > 0 {
		return
	}
	for _, s := range g.segments {
		s.release()
	}
	for _, c := range g.commands {
		c.program.Release()
	}
	for a := range g.allocations {
		a.graphCount--
		a.releaseIfUnused()
	}
	g.commands, g.steps, g.segments, g.tuning, g.guarded, g.allocations = nil, nil, nil, nil, nil, nil
}

// CloseGraphWhenUnreachable closes g once owner is unreachable.
func CloseGraphWhenUnreachable[T any](owner *T, g *Graph) {
	pointer := weak.Make(owner)
	runtime.AddCleanup(owner, (*Graph).Close, g)
	g.device.mutex.Lock()
	defer g.device.mutex.Unlock()
	g.device.graphs[g] = func() bool { return pointer.Value() == nil }
}
