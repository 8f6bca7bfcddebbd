package engine

import (
	"slices"
)

// A driver runs each chain of a graph on a hardware queue, and each costs a replay about a microsecond on the host.
// Two chains keep a GPU busy with short commands.
const maxShortChains, maxChains = 2, 8

// Estimates for an H100, in nanoseconds.
const (
	shortCommandTime   = 750
	loopingKernelTime  = 4000
	crossChainLatency  = 2500 // of an edge from one chain to another, and of the edge that will join them again
	bytesPerNanosecond = 25   // of a transfer, which is slower than any other copy
)

// chain is nodes that run one after another.
type chain struct {
	last int
	// follows is a vector clock: for each chain, the last node that precedes last, or -1.
	follows [maxChains]int
}

// nodeAccess is an access by the node with this index.
type nodeAccess struct {
	interval
	isWrite bool
	node    int
}

// scheduler assigns nodes to chains by list scheduling, in their recorded order.
type scheduler struct {
	chains        []chain
	maxChainCount int
	accesses      map[*block][]nodeAccess
	chainOf       []int
	finishTimes   []int
}

// scheduleNodes returns the predecessors of each of commands, which order every two that conflict.
func scheduleNodes(commands []*command) (predecessors [][]int) {
	s := scheduler{accesses: map[*block][]nodeAccess{}, maxChainCount: maxShortChains}
	if slices.ContainsFunc(commands, func(c *command) bool { return c.estimateTime() >= loopingKernelTime }) {
		s.maxChainCount = maxChains
	}
	for _, c := range commands {
		predecessors = append(predecessors, s.addNode(c))
	}
	return predecessors
}

func (c *command) estimateTime() int {
	switch {
	case c.kind == kindLaunch && c.program.HasLoop:
		return loopingKernelTime
	case c.kind == kindCopy && (c.dst.Memory.Host != nil || c.src.Memory.Host != nil):
		return shortCommandTime + c.dst.Size/bytesPerNanosecond
	}
	return shortCommandTime
}

func newClock() [maxChains]int { return [maxChains]int(slices.Repeat([]int{-1}, maxChains)) }

// addNode appends c to the chain where it can start first, and returns its predecessors.
func (s *scheduler) addNode(c *command) (predecessors []int) {
	node, conflicts := len(s.chainOf), s.findConflicts(c)
	best, bestStart := 0, -1
	for i := range min(len(s.chains)+1, s.maxChainCount) {
		if start := s.estimateStart(i, conflicts); bestStart < 0 || start < bestStart {
			best, bestStart = i, start
		}
	}
	if best == len(s.chains) {
		s.chains = append(s.chains, chain{follows: newClock()})
	} else {
		predecessors = append(predecessors, s.chains[best].last)
	}
	own := &s.chains[best]
	for i, conflict := range conflicts {
		if i != best && conflict > own.follows[i] {
			predecessors, own.follows[i] = append(predecessors, conflict), conflict
		}
	}
	own.last, s.chainOf, s.finishTimes = node, append(s.chainOf, best), append(s.finishTimes, bestStart+c.estimateTime())
	for _, a := range c.accesses {
		s.accesses[a.allocation.block] = append(s.accesses[a.allocation.block], nodeAccess{a.interval, a.isWrite(), node})
	}
	return predecessors
}

// findConflicts returns, for each chain, the last node that c must follow, or -1.
func (s *scheduler) findConflicts(c *command) [maxChains]int {
	conflicts := newClock()
	for _, a := range c.accesses {
		if c.kind == kindLaunch && a.isWrite() && a.allocation.block.isPinned { // poison cannot hide that it has run despite an earlier fault
			for i, each := range s.chains {
				conflicts[i] = each.last
			}
		}
		for _, earlier := range slices.Backward(s.accesses[a.allocation.block]) {
			if (earlier.isWrite || a.isWrite()) && earlier.overlaps(a.interval) {
				conflicts[s.chainOf[earlier.node]] = max(conflicts[s.chainOf[earlier.node]], earlier.node)
			}
			if earlier.isWrite && earlier.join(a.interval) == earlier.interval { // it follows each earlier conflict
				break
			}
		}
	}
	return conflicts
}

// estimateStart returns when a node with these conflicts could start on the chain with this index, which may be new.
func (s *scheduler) estimateStart(index int, conflicts [maxChains]int) (start int) {
	if index < len(s.chains) {
		start = s.finishTimes[s.chains[index].last]
	} else {
		start = crossChainLatency
	}
	for i, conflict := range conflicts {
		if i != index && conflict >= 0 {
			start = max(start, s.finishTimes[conflict]+crossChainLatency)
		}
	}
	return start
}
