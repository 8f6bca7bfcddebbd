package cache

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/lanes/lanes/internal/compiler/assumption"
	"github.com/lanes/lanes/internal/compiler/target"
)

// GraphLaunch is a launch that is to be a node of a driver's graph.
type GraphLaunch struct {
	Program   *Program // the result of Acquire
	Arguments []byte
	Extent    [3]int
	Node      target.GraphNode

	assumed assumption.Set
	key     Key
}

// CanJoinGraph reports whether a launch of p can be a node of a driver's graph.
func (p *Program) CanJoinGraph() bool { return p.key.VendorSource == "" && len(p.Prints) == 0 }

// AcquireGraphPrograms builds a program for each of launches, and waits for them. The caller must release each, even after an error.
// A launch gets the schedule that autotuning has found so far, if any, and is otherwise specialized to its arguments.
func (c *Cache) AcquireGraphPrograms(launches []*GraphLaunch) (programs []*Program, err error) {
	pendingWrites := map[*Program]uint64{} // shared among launches, which saves variants
	for _, l := range launches {
		pendingWrites[l.Program] |= l.Node.PendingWrites
	}
	untuned := map[Key][]*GraphLaunch{}
	for _, l := range launches {
		isFinal := c.selectGraphKey(l)
		if l.key.GraphNode = l.Node; l.Node.StartsEarly {
			l.key.GraphNode.PendingWrites = pendingWrites[l.Program]
		}
		if !isFinal {
			untuned[l.key] = append(untuned[l.key], l)
		}
	}
	for _, group := range untuned {
		c.specializeGroup(group)
	}
	indicesByKey := map[Key][]int{}
	for i, l := range launches {
		indicesByKey[l.key] = append(indicesByKey[l.key], i)
	}
	programs, errs := make([]*Program, len(launches)), make([]error, len(launches))
	var builds sync.WaitGroup
	for key, indices := range indicesByKey {
		c.compilerSlots <- struct{}{}
		builds.Go(func() {
			defer func() { <-c.compilerSlots }()
			for _, i := range indices {
				if programs[i], errs[i] = c.lookUp(key); errs[i] != nil {
					return
				}
			}
		})
	}
	builds.Wait()
	return programs, cmp.Or(errs...)
}

// selectGraphKey sets l.key, and reports whether that is final. If not, it also sets l.assumed.
func (c *Cache) selectGraphKey(l *GraphLaunch) (isFinal bool) {
	p := l.Program
	if l.key = p.key; p.key.Assumptions != "" || !c.canOptimize(p) {
		return true
	}
	p.profile.mutex.Lock()
	defer p.profile.mutex.Unlock()
	l.assumed = slices.Clone(p.evaluate(l.Arguments, l.Extent))
	v := p.profile.findVersion(l.assumed, countItems(&l.Extent))
	if v == nil || v.round == 0 || !v.hasProgram() {
		return false
	}
	if best := cmp.Or(v.winner, v.findFastest(v.candidates)); best.program != nil {
		l.key = best.program.key
	}
	return true
}

// specializeGroup sets the assumptions of launches that share a baseline program, and the schedule that autotuning tries first.
// To bound the compile time, it takes the finest partition with at most maxVersions parts: by arguments, by extent, or a single part.
func (c *Cache) specializeGroup(launches []*GraphLaunch) {
	p := launches[0].Program
	program := &p.RangeProgram
	encode := func(s assumption.Set) string { return s.Widen(program, c.options.getPrecision()).Encode(program) }
	parts := groupLaunches(launches, func(l *GraphLaunch) string { return encode(l.assumed) })
	if len(parts) > maxVersions || p.GroupSize() > 0 { // kernels with groups are larger, and gain little from constants
		parts = groupLaunches(launches, func(l *GraphLaunch) [3]int { return l.Extent })
	}
	if len(parts) > maxVersions {
		parts = [][]*GraphLaunch{launches}
	}
	for _, part := range parts {
		var joined assumption.Set
		for _, l := range part {
			joined = joined.Join(l.assumed)
		}
		assumptions, schedule := encode(joined), c.listSchedules(p, 0, target.Schedule{}, countItems(&part[0].Extent))[0]
		for _, l := range part {
			l.key.Assumptions, l.key.Schedule = assumptions, schedule
		}
	}
}

func groupLaunches[K comparable](launches []*GraphLaunch, getKey func(*GraphLaunch) K) [][]*GraphLaunch {
	groups := map[K][]*GraphLaunch{}
	for _, l := range launches {
		key := getKey(l)
		groups[key] = append(groups[key], l)
	}
	return slices.Collect(maps.Values(groups))
}

// IsTuned reports whether further launches of p with these arguments would find no faster code.
func (c *Cache) IsTuned(p *Program, arguments []byte, extent *[3]int) bool {
	if p.key.Assumptions != "" || !c.canOptimize(p) {
		return true
	}
	f, itemCount := &p.profile, countItems(extent)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	v := f.findVersion(p.evaluate(arguments, *extent), itemCount)
	return v != nil && v.winner != nil || f.timePerItem > 0 && f.estimateTime(itemCount) < float64(minLaunchTime)
}
