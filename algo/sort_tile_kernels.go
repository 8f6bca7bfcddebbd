package algo

import (
	"math/bits"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/atom"
	"github.com/lanes/lanes/group"
	"github.com/lanes/lanes/op"
	"github.com/lanes/lanes/warp"
)

// sortItemsPerThread returns the number of elements for each work-item in a group of threadCount.
func sortItemsPerThread[T any](threadCount int) int {
	if threadCount == sortGroupSize {
		return bytesToItems[T](sortBytesPerThread)
	}
	return bytesToItems[T](sortBytesPerThread / 2)
}

// scatterTiles ranks and scatters the elements for one pass, with one group for each tile.
type scatterTiles[T any, K op.Number] struct {
	pass    radixPass[T, K]
	offsets digitOffsetSource
}

func (k scatterTiles[T, K]) Run(t lanes.Thread) {
	if k.pass.isSkipped(t) {
		return
	}
	k.scatterTile(t, true)
}

// scatterTilesUnstaged is scatterTiles for a device whose shared memory cannot hold a sorted tile.
type scatterTilesUnstaged[T any, K op.Number] scatterTiles[T, K]

func (k scatterTilesUnstaged[T, K]) Run(t lanes.Thread) {
	if !k.pass.isSkipped(t) {
		scatterTiles[T, K](k).scatterTile(t, false)
	}
}

func (k scatterTiles[T, K]) scatterTile(t lanes.Thread, mayStage bool) {
	dst, src := k.pass.selectBuffers(t)
	tile, size := k.offsets.acquireTile(t, k.pass.digitIndex), sortItemsPerThread[T](group.Size(t))*group.Size(t)
	scatterer := newTileScatterer(t, k.pass, sortItemsPerThread[T](group.Size(t)), mayStage)
	if src = src[tile*size:]; len(src) >= size {
		scatterer.scatter(t, dst, src[:size], tile, k.offsets)
	} else {
		scatterer.scatter(t, dst, src, tile, k.offsets)
	}
}

// singleTileSort runs all passes in place, in one launch of one group.
type singleTileSort[T any, K op.Number] struct{ pass radixPass[T, K] }

func singleTileItemsPerThread[T any]() int {
	return min(sortItemsPerThread[T](groupSize), singleTileMaxItems)
}

func (k singleTileSort[T, K]) Run(t lanes.Thread) { k.sortTile(t, true) }

// singleTileSortUnstaged is singleTileSort for a device whose shared memory cannot hold a sorted tile.
type singleTileSortUnstaged[T any, K op.Number] singleTileSort[T, K]

func (k singleTileSortUnstaged[T, K]) Run(t lanes.Thread) { singleTileSort[T, K](k).sortTile(t, false) }

func (k singleTileSort[T, K]) sortTile(t lanes.Thread, mayStage bool) {
	for k.pass.digitIndex = 0; k.pass.digitIndex < sizeOf[K](); k.pass.digitIndex++ {
		newTileScatterer(t, k.pass, singleTileItemsPerThread[T](), mayStage).scatter(t, k.pass.data.In(t), k.pass.data.In(t), 0, singleTileOffsets{})
		group.Sync(t)
	}
}

// tileScatterer holds a group's shared memory for one pass over one tile. An element's rank is its index in the sorted tile.
type tileScatterer[T any, K op.Number] struct {
	pass           radixPass[T, K]
	itemsPerThread int
	nextRank       [][radix]int32 // by warp and digit value: first the count, and then the rank of the next element
	globalOffsets  []int          // by digit value: the index in dst minus the rank
	staged         []T            // the sorted tile, or nil if elements go directly to dst
}

func newTileScatterer[T any, K op.Number](t lanes.Thread, pass radixPass[T, K], itemsPerThread int, mayStage bool) tileScatterer[T, K] {
	s := tileScatterer[T, K]{pass: pass, itemsPerThread: itemsPerThread, globalOffsets: group.Scratch[int](t, radix)}
	s.nextRank = group.Scratch[[radix]int32](t, group.Size(t)/warpSize)
	if mayStage && sizeOf[T]() <= maxStagedBytes {
		s.staged = group.Scratch[T](t, itemsPerThread*group.Size(t))
	}
	return s
}

// scatter moves the tile src to its sorted positions in dst. It loads the whole tile before the first store, so dst may be src.
// It publishes the digit counts before ranking, like CUB's BlockRadixRankMatchEarlyCounts, so that later tiles do not wait for the ranking.
func (s tileScatterer[T, K]) scatter(t lanes.Thread, dst, src []T, tile int, offsets digitOffsetSource) {
	warpIndex, lane := group.Index(t)/warpSize, warp.Lane(t)
	first, nextRank := warpIndex*warpSize*s.itemsPerThread+lane, &s.nextRank[warpIndex]
	var values [maxItemsPerThread]T
	for row := range s.itemsPerThread {
		values[row] = src[min(first+row*warpSize, len(src)-1)] // a branch would use more registers
	}
	for i := range radix / warpSize {
		nextRank[lane*(radix/warpSize)+i] = 0
	}
	warp.Sync(t, warp.All)
	for row := range s.itemsPerThread {
		if first+row*warpSize < len(src) {
			atom.FetchAdd(&nextRank[s.pass.getDigit(values[row])], 1)
		}
	}
	group.Sync(t)

	count, lowerCount := s.scanDigitCounts(t, tile, offsets)
	computeGlobalOffsets := func() {
		if digit := group.Index(t); digit < radix {
			s.globalOffsets[digit] = offsets.computeOffset(t, s.pass.digitIndex, tile, count, lowerCount) - lowerCount
		}
		group.Sync(t)
	}
	if group.Sync(t); s.staged == nil {
		computeGlobalOffsets()
	}
	for row := range s.itemsPerThread {
		digit, isValid := s.pass.getDigit(values[row]), first+row*warpSize < len(src)
		if rank := computeRank(t, nextRank, digit, isValid); isValid && s.staged != nil {
			s.staged[min(rank, uint32(len(s.staged)-1))] = values[row]
		} else if isValid {
			dst[s.globalOffsets[digit]+int(rank)] = values[row]
		}
	}
	if s.staged != nil {
		computeGlobalOffsets()
		s.storeStagedTile(t, dst, len(src))
	}
}

// storeStagedTile copies the sorted tile from shared memory to dst. It loads batchSize rows before storing them, so that the loads overlap.
func (s tileScatterer[T, K]) storeStagedTile(t lanes.Thread, dst []T, size int) {
	const batchSize = 4
	for first := 0; first < s.itemsPerThread; first += batchSize {
		var values [batchSize]T
		var offsets [batchSize]int
		for row := range min(batchSize, s.itemsPerThread) {
			values[row] = s.staged[min((first+row)*group.Size(t)+group.Index(t), size-1)]
			offsets[row] = s.globalOffsets[s.pass.getDigit(values[row])]
		}
		for row := range min(batchSize, s.itemsPerThread) {
			if i := (first+row)*group.Size(t) + group.Index(t); i < size {
				*elementAddress(dst, offsets[row], i) = values[row]
			}
		}
	}
}

// scanDigitCounts publishes the tile's digit counts, and converts the counts in nextRank to ranks. Work-item d handles digit value d.
// It returns how many elements have that value, and how many have a lower one.
func (s tileScatterer[T, K]) scanDigitCounts(t lanes.Thread, tile int, offsets digitOffsetSource) (count, lowerCount int) {
	digit, total := group.Index(t), int32(0)
	if digit < radix {
		for i := range s.nextRank {
			total += s.nextRank[i][digit]
		}
		offsets.publishCount(t, s.pass.digitIndex, tile, int(total))
	}
	prefix, _ := group.Scan(t, total, 0, op.Sum[int32]{})
	if rank := prefix; digit < radix {
		for i := range s.nextRank {
			s.nextRank[i][digit], rank = rank, rank+s.nextRank[i][digit]
		}
	}
	return int(total), int(prefix)
}

// computeRank assigns the next ranks for digit to the lanes that have it, in lane order. It finds those lanes
// with one ballot for each bit, as in warp-level multisplit.
func computeRank(t lanes.Thread, nextRank *[radix]int32, digit int, isValid bool) uint32 {
	peers := uint32(warp.Ballot(t, warp.All, isValid))
	for bit := range digitBits {
		isSet := digit&(1<<bit) != 0
		matching := uint32(warp.Ballot(t, warp.All, isSet))
		if !isSet {
			matching = ^matching
		}
		peers &= matching
	}
	rank := nextRank[digit] + int32(bits.OnesCount32(peers&(1<<warp.Lane(t)-1)))
	if warp.Sync(t, warp.All); isValid && peers&(^uint32(1)<<warp.Lane(t)) == 0 {
		nextRank[digit] = rank + 1
	}
	warp.Sync(t, warp.All)
	return uint32(rank)
}
