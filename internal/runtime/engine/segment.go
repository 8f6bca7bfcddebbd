package engine

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/lanes/lanes/internal/compiler/target"
	"github.com/lanes/lanes/internal/runtime/cache"
	"github.com/lanes/lanes/internal/runtime/driver"
)

// segment is consecutive commands of a Graph that the driver runs as one graph of its own.
type segment struct {
	id       uint64
	graph    *Graph
	commands []*command
	native   driver.Graph
	programs []*cache.Program // of the nodes

	allocations  []*Allocation
	blocks       []blockAccess
	blockIndices map[*block]int

	// The device's mutex guards the rest.

	conflicts     map[uint64]bool // memoizes conflictsWith, by id
	uninitialized []*Allocation   // the allocations that no write is known to have initialized
}

// blockAccess summarizes the accesses of a segment to a block, as the smallest intervals that contain them.
type blockAccess struct {
	block             *block
	accessed, written interval
}

var lastSegmentID atomic.Uint64

// buildSteps returns steps for g. Where the driver has graphs, each run of commands that it can hold becomes a segment.
func (g *Graph) buildSteps() (steps []*command, _ error) {
	d := g.device
	d.mutex.Lock()
	if d.isClosed {
		d.mutex.Unlock()
		return nil, errQueueClosed
	}
	d.graphBuilds.Add(1)
	defer d.graphBuilds.Done()
	d.mutex.Unlock()
	hasGraphs := d.programs.GetTarget().HasGraphs
	for rest := g.commands; len(rest) > 0; {
		count, nodeCount := 0, 0
		for ; hasGraphs && count < min(len(rest), driver.MaxGraphNodes) && rest[count].canJoinSegment(); count++ {
			if rest[count].kind != kindNoop {
				nodeCount++
			}
		}
		if count = max(count, 1); nodeCount == 0 || nodeCount == 1 && !g.isAutomatic { // a single command is cheaper to submit by itself
			steps = append(steps, rest[:count]...)
		} else {
			s := &segment{id: lastSegmentID.Add(1), graph: g, commands: rest[:count], conflicts: map[uint64]bool{}}
			steps, g.segments = append(steps, &command{kind: kindReplay, call: "Queue.Replay", segment: s}), append(g.segments, s)
			if err := s.build(); err != nil {
				return nil, err
			}
		}
		rest = rest[count:]
	}
	return steps, nil
}

func (c *command) canJoinSegment() bool {
	return c.kind == kindNoop || c.kind == kindCopy || c.kind == kindZeroFill || c.kind == kindLaunch && c.program.CanJoinGraph()
}

// build compiles the kernels of s as nodes, and creates the driver's graph.
func (s *segment) build() (err error) {
	d := s.graph.device
	s.summarizeAccesses()
	var commands []*command
	var steps []int
	for i, c := range s.commands {
		if c.kind != kindNoop {
			commands, steps = append(commands, c), append(steps, i+1)
		}
	}
	var launches []*cache.GraphLaunch
	written := map[*driver.Memory]bool{}
	for _, c := range commands {
		if c.kind == kindLaunch {
			node := c.describeNode(d.programs.GetTarget(), written)
			launches = append(launches, &cache.GraphLaunch{Program: c.program, Arguments: c.launch.Arguments, Extent: c.launch.Extent, Node: node})
		}
		for _, a := range c.accesses {
			written[a.allocation.memory] = written[a.allocation.memory] || a.isWrite()
		}
	}
	if s.programs, err = d.programs.AcquireGraphPrograms(launches); err != nil {
		return err
	}
	nodes, programs := make([]driver.Node, len(commands)), s.programs
	for i, predecessors := range scheduleNodes(commands) {
		if nodes[i] = (driver.Node{Dst: commands[i].dst, Src: commands[i].src, Predecessors: predecessors}); commands[i].kind == kindLaunch {
			nodes[i].Launch, programs = commands[i].completeLaunch(programs[0], steps[i]), programs[1:]
		}
	}
	s.native, err = d.backend.(driver.GraphDevice).NewGraph(nodes)
	return err
}

// describeNode returns how c, a launch, is compiled for a graph whose earlier nodes write the memory in written.
func (c *command) describeNode(t *target.Target, written map[*driver.Memory]bool) target.GraphNode {
	const maxWaveCount = 4 // a larger launch gains little from starting early, and would lose its read-only loads
	extent := c.launch.Extent
	node := target.GraphNode{IsNode: true, StartsEarly: t.HasDependentLaunch && extent[0]*extent[1]*extent[2] <= maxWaveCount*t.CoarseningThreshold}
	for i, buffer := range c.program.GetBufferAccesses() {
		if node.StartsEarly && buffer.Read && written[c.launch.Buffers[i].Memory] {
			node.AddPendingWrite(i)
		}
	}
	return node
}

// completeLaunch returns the launch of c, a recorded command, with p as its program.
func (c *command) completeLaunch(p *cache.Program, step int) *driver.Launch {
	l := c.launch
	l.Program, l.Step, l.Arguments = p.Loaded, step, p.CompleteArguments(slices.Clone(l.Arguments), &l.Extent)
	return &l
}

func (s *segment) summarizeAccesses() {
	allocations := map[*Allocation]struct{}{}
	s.blockIndices = map[*block]int{}
	for _, c := range s.commands {
		for _, a := range c.accesses {
			allocations[a.allocation] = struct{}{}
			i, isKnown := s.blockIndices[a.allocation.block]
			if !isKnown {
				i = len(s.blocks)
				s.blockIndices[a.allocation.block], s.blocks = i, append(s.blocks, blockAccess{block: a.allocation.block})
			}
			if b := &s.blocks[i]; a.isWrite() {
				b.accessed, b.written = b.accessed.join(a.interval), b.written.join(a.interval)
			} else {
				b.accessed = b.accessed.join(a.interval)
			}
		}
	}
	s.allocations = slices.Collect(maps.Keys(allocations))
	s.uninitialized = slices.Clone(s.allocations)
}

// findBlock returns the zero blockAccess if s does not access b.
func (s *segment) findBlock(b *block) blockAccess {
	if i, isFound := s.blockIndices[b]; isFound {
		return s.blocks[i]
	}
	return blockAccess{}
}

func (b blockAccess) conflictsWith(bytes interval, isWrite bool) bool {
	return b.written.overlaps(bytes) || isWrite && b.accessed.overlaps(bytes)
}

// conflictsWith reports whether replays of s and other must be ordered. Those of one segment must, since they share the driver's graph.
func (s *segment) conflictsWith(other *segment) bool {
	const maxMemoSize = 1024
	isConflict, isKnown := s.conflicts[other.id]
	if !isKnown {
		isConflict = s == other || slices.ContainsFunc(s.blocks, func(own blockAccess) bool {
			b := other.findBlock(own.block)
			return b.conflictsWith(own.accessed, false) || b.conflictsWith(own.written, true)
		})
		if len(s.conflicts) == maxMemoSize {
			clear(s.conflicts)
		}
		s.conflicts[other.id] = isConflict
	}
	return isConflict
}

// release is called with the device's mutex held.
func (s *segment) release() {
	d := s.graph.device
	if d.pool.isClosed { // the driver closes its own graphs
		return
	}
	d.releaseInBackground(func() {
		if s.native != nil {
			s.native.Close()
		}
		for _, p := range s.programs {
			p.Release()
		}
	})
}
