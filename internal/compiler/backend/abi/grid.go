package abi

import (
	"cmp"
	"iter"
	"math/bits"
)

// DefaultGroupSize is the default group size on a GPU for a launch without groups: exactly in one dimension, and at most in more.
// It is also the distance between the work-items of a coarsened thread that has no tile, so that their accesses coalesce.
const DefaultGroupSize = 256

// countCoarsenedThreads returns how many threads run CoarseningFactor work-items each. The threads after them run one.
func (m *Metadata) countCoarsenedThreads(itemCount int) int {
	if m.CoarseningFactor <= 1 || m.Schedule.TileSize() > 0 || itemCount < m.CoarseningThreshold {
		return 0
	}
	return itemCount / m.CoarseningFactor &^ (DefaultGroupSize - 1)
}

// GetWorkItem returns the position of the work-item that a thread runs in this slot. The launch has width work-items along X.
func (m *Metadata) GetWorkItem(width int, thread [3]int, slot int) [3]int {
	item := thread
	switch coarsened := m.countCoarsenedThreads(width); {
	case m.Schedule.TileSize() > 0:
		for axis, size := range m.Schedule.Tile {
			item[axis], slot = thread[axis]*size+slot%size, slot/size
		}
	case thread[0] >= coarsened:
		item[0] += coarsened * (m.CoarseningFactor - 1)
	default:
		item[0] = (thread[0]&^(DefaultGroupSize-1))*m.CoarseningFactor + slot*DefaultGroupSize + thread[0]&(DefaultGroupSize-1)
	}
	return item
}

// CountThreads returns the number of threads along each axis that run extent work-items. Any further thread does nothing.
func (m *Metadata) CountThreads(extent [3]int) [3]int {
	return [3]int{m.countThreadsAlongX(extent[0]), m.countTiles(1, extent[1]), m.countTiles(2, extent[2])}
}

func (m *Metadata) countThreadsAlongX(width int) int {
	return m.countTiles(0, width-m.countCoarsenedThreads(width)*(m.CoarseningFactor-1))
}

// countTiles returns the number of thread tiles that cover itemCount work-items along axis.
func (m *Metadata) countTiles(axis, itemCount int) int {
	if size := m.Schedule.Tile[axis]; size > 1 {
		return (itemCount + size - 1) / size
	}
	return itemCount
}

// getThreadGroupSize returns the group size on a GPU for a launch without groups: exactly in one dimension, and at most in more.
func (m *Metadata) getThreadGroupSize() int {
	return cmp.Or(m.Schedule.ThreadGroup.Size, DefaultGroupSize)
}

// ComputeGrid returns the group size and the group counts on a GPU, for a launch of extent work-items.
func (m *Metadata) ComputeGrid(extent [3]int) (group, count [3]int) {
	if m.Dims == 1 {
		groupSize, groupCount := m.ComputeLinearGrid(extent[0])
		return [3]int{groupSize, 1, 1}, [3]int{groupCount, 1, 1}
	}
	threads := m.CountThreads(extent)
	if group = m.Group; group[0] == 0 {
		group = m.chooseGroup(threads)
	}
	for axis := range count {
		count[axis] = (threads[axis] + group[axis] - 1) / group[axis]
	}
	return group, count
}

// ComputeLinearGrid is ComputeGrid for a kernel whose Dims is 1.
func (m *Metadata) ComputeLinearGrid(itemCount int) (groupSize, groupCount int) {
	if groupSize = m.Group[0]; groupSize == 0 {
		groupSize = m.getThreadGroupSize()
	}
	return groupSize, (m.countThreadsAlongX(itemCount) + groupSize - 1) / groupSize
}

// chooseGroup returns a group whose rows are by default a warp wide, unless threads is too narrow or too flat for that.
func (m *Metadata) chooseGroup(threads [3]int) (group [3]int) {
	const warp, maxDepth = 32, 64
	size := m.getThreadGroupSize()
	fit := func(axis, limit int) int { return min(1<<bits.Len(uint(threads[axis]-1)), limit) }
	group[0] = fit(0, cmp.Or(m.Schedule.ThreadGroup.Width, warp))
	group[1] = fit(1, size/group[0])
	group[2] = fit(2, min(size/group[0]/group[1], maxDepth))
	group[0] = fit(0, size/group[1]/group[2])
	return group
}

// SplitGrid splits a grid of count groups into launches of at most maxGroupCount groups, and at most 65535 along Y and Z.
// It yields the index of the first group of each launch, and its group counts.
func SplitGrid(count [3]int, maxGroupCount int) iter.Seq2[[3]int, [3]int] {
	const maxSide = 65535
	return func(yield func(first, count [3]int) bool) {
		width, height, depth := count[0], min(count[1], maxSide), min(count[2], maxSide)
		if width*height*depth > maxGroupCount {
			width = min(width, maxGroupCount)
			height = min(height, maxGroupCount/width)
			depth = min(depth, maxGroupCount/width/height)
		}
		for z := 0; z < count[2]; z += depth {
			for y := 0; y < count[1]; y += height {
				for x := 0; x < count[0]; x += width {
					if !yield([3]int{x, y, z}, [3]int{min(count[0]-x, width), min(count[1]-y, height), min(count[2]-z, depth)}) {
						return
					}
				}
			}
		}
	}
}
