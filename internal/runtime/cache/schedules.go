package cache

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/compiler/target"
)

// roundCount is the number of rounds of autotuning, a coordinate descent: tiles, then group shapes and unrolling.
const roundCount = 2

// The tiles to try, by the number of dimensions. They are few, since a driver compiles one at a time.
// On a SIMD target, X is the axis of the vector lanes.
var (
	gpuTiles = [...][][3]int{
		1: {{1, 1, 1}, {2, 1, 1}, {4, 1, 1}, {8, 1, 1}},
		2: {{1, 1, 1}, {4, 1, 1}, {1, 4, 1}, {2, 2, 1}, {4, 4, 1}},
		3: {{1, 1, 1}, {4, 1, 1}, {1, 4, 1}, {2, 2, 2}, {4, 4, 1}},
	}
	linearLoopTiles = [][3]int{{1, 1, 1}, {4, 1, 1}}
	simdTiles       = [...][][3]int{2: {{1, 1, 1}, {1, 4, 1}}, 3: {{1, 1, 1}, {1, 4, 1}}}
)

// listSchedules returns the schedules of a round for launches of p with up to itemCount work-items. best has won the earlier rounds.
func (c *Cache) listSchedules(p *Program, round int, best target.Schedule, itemCount int) (schedules []target.Schedule) {
	isGPU, hasGroups := c.target.CoarseningThreshold > 0, p.GroupSize() > 0
	if round == 0 {
		var base target.Schedule
		if p.HasLoop {
			base.UnrollFactor = 4
			if isGPU {
				base.UnrollFactor = 8
			}
		}
		tiles := simdTiles[p.Dims]
		if isGPU {
			tiles = gpuTiles[p.Dims]
		}
		if isGPU && p.Dims == 1 && p.HasLoop {
			tiles = linearLoopTiles
		}
		if hasGroups || p.Dims == 1 && (!p.HasLoop || !isGPU) {
			schedules = append(schedules, base)
		}
		for _, tile := range tiles {
			if s := base; !hasGroups {
				s.Tile = tile
				if isGPU {
					s.ThreadGroup.Size = c.chooseThreadGroupSize(itemCount / s.TileSize())
				}
				schedules = append(schedules, s)
			}
		}
		return schedules
	}
	vary := func(change func(*target.Schedule)) {
		s := best
		change(&s)
		schedules = append(schedules, s)
	}
	if isGPU && p.HasLoop {
		vary(func(s *target.Schedule) { s.UnrollFactor = 4 })
		vary(func(s *target.Schedule) { s.UnrollFactor = 32 })
	}
	if isGPU && !hasGroups {
		vary(func(s *target.Schedule) {
			s.ThreadGroup.Size = max(cmp.Or(s.ThreadGroup.Size, abi.DefaultGroupSize)/2, 32)
		})
		if c.target.MaxGroupSize >= target.MaxThreadGroupSize {
			vary(func(s *target.Schedule) { s.ThreadGroup.Size = target.MaxThreadGroupSize })
		}
	}
	if isGPU && !hasGroups && p.Dims > 1 {
		vary(func(s *target.Schedule) { s.ThreadGroup.Width = 8 })
		vary(func(s *target.Schedule) { s.ThreadGroup.Width = 16 })
		vary(func(s *target.Schedule) { s.ThreadGroup.Width = s.ThreadGroup.Size })
	}
	return schedules
}

// chooseThreadGroupSize returns the largest size, up to the default, at which each multiprocessor gets several groups of threadCount threads.
func (c *Cache) chooseThreadGroupSize(threadCount int) int {
	const minGroupCount, warp = 4, 32
	multiprocessorCount, size := max(c.target.CoarseningThreshold/target.ComputeCoarseningThreshold(1), 1), abi.DefaultGroupSize
	for size > warp && threadCount < size*minGroupCount*multiprocessorCount {
		size /= 2
	}
	return size
}

// listAllSchedules returns each schedule of the first round, and each variation of the last of those.
func (c *Cache) listAllSchedules(p *Program) []target.Schedule {
	first := c.listSchedules(p, 0, target.Schedule{}, target.MaxInt32Count)
	return slices.Concat(first, c.listSchedules(p, 1, first[len(first)-1], target.MaxInt32Count))
}
