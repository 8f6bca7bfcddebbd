package cache

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/lanes/lanes/internal/kernel/args"
	"github.com/lanes/lanes/internal/runtime/driver"
)

// Limits on a Cache. They apply to baseline and to optimized programs separately, so that autotuning evicts no baseline.
// Programs in use may exceed them until the next compilation.
const (
	maxVariantsPerKernel = 64
	maxPrograms          = 1024
)

type programCounts struct {
	total    int
	byKernel map[*args.Layout]int
}

// evict drops the least recently used programs that are over the limits and not in use.
func (c *Cache) evict() {
	var evicted []driver.Program
	c.mutex.Lock()
	newestFirst := slices.SortedFunc(maps.Values(c.programs), func(a, b *Program) int { return cmp.Compare(b.lastUse.Load(), a.lastUse.Load()) })
	baseline, optimized := programCounts{byKernel: map[*args.Layout]int{}}, programCounts{byKernel: map[*args.Layout]int{}}
	for _, p := range newestFirst {
		kept := &baseline
		if p.key.Assumptions != "" {
			kept = &optimized
		}
		if (kept.total >= maxPrograms || kept.byKernel[p.key.Layout] >= maxVariantsPerKernel) && p.useCount.CompareAndSwap(0, math.MinInt64) {
			c.recent.getSlot(&p.key).CompareAndSwap(p, nil)
			delete(c.programs, p.key)
			evicted = append(evicted, p.Loaded)
			defer p.profile.release()
		} else {
			kept.total++
			kept.byKernel[p.key.Layout]++
		}
	}
	c.mutex.Unlock()
	if len(evicted) > 0 {
		c.onEvict(evicted)
	}
}
