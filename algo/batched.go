package algo

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/runtime/engine"
	"github.com/lanes/lanes/op"
)

// CopyBatched copies sizes[r] elements from range r of src to range r of dst, for every r.
// Nothing is read back to the host, so sizes and offsets may be the results of earlier launches.
//
// Source ranges may overlap each other. Destination ranges must not, and the check device reports such an overlap as a fault.
// If dst is a Ranges, its buffer must share no memory with the other arguments. A negative size, or a range
// that is out of bounds, is a *lanes.Fault. Scratch memory is at most 14 bytes per range, and 216 MiB in total.
func CopyBatched[T any, N op.Integer](q *lanes.Queue, dst Dest[T], src Source[T], sizes Seq[N]) {
	b := batch[T]{dst, src, asInts[N]{sizes}}
	n, err := 0, errors.New("sizes is nil")
	if sizes != nil {
		n, err = sizes.Len(), validateBatch(b, sizes.Len())
	}
	if err != nil {
		failCall(q, "CopyBatched", err)
		q.Launch(lanes.Over(1), rejectedCopy[T]{dst})
		return
	}
	_, readsBuffer := src.(Ranges[T])
	target, writesBuffer := dst.(Ranges[T])
	size, capacity := sizeOf[T](), unknownCapacity
	if writesBuffer {
		capacity = target.buffer.Len()
	}
	info := q.Device().Info()
	if info.FindsRaces && writesBuffer {
		q.Launch(lanes.Over(n), destinationsMustNotOverlap[T]{b})
	}
	switch granuleBytes := min(size&-size, vectorBytes); {
	case usesSequentialKernels(q), info.FindsRaces && !writesBuffer:
		copySequentially(q, b, n)
	case !readsBuffer || !writesBuffer || size == 0:
		copyUnits[T](q, itemCopier[T]{b}, n, capacity)
	case granuleBytes == 1:
		copyVectors[T, uint8](q, b, n, capacity)
	case granuleBytes == 2:
		copyVectors[T, uint16](q, b, n, capacity)
	case granuleBytes == 4:
		copyVectors[T, uint32](q, b, n, capacity)
	case granuleBytes == 8:
		copyUnits[uint64](q, granuleCopier[T, uint64]{batch: b}, n, capacity*(size/granuleBytes))
	default:
		copyUnits[vector128](q, granuleCopier[T, vector128]{batch: b}, n, capacity*(size/granuleBytes))
	}
}

// unknownCapacity is the capacity of a user-defined Dest.
const unknownCapacity = -1

func validateBatch[T any](b batch[T], n int) error {
	if n < 0 {
		return fmt.Errorf("sizes.Len() = %d is negative", n)
	} else if n == 0 {
		if err := engine.CheckBuffers(b); err != nil {
			return err
		}
	}
	for i, side := range [...]any{b.dst, b.src} {
		name, rangeCount := [...]string{"dst", "src"}[i], n
		switch side := side.(type) {
		case nil:
			return fmt.Errorf("%s is nil", name)
		case Ranges[T]:
			rangeCount = lengthOf(side.starts)
		case repeat[T]:
			rangeCount = lengthOf(side.s)
		}
		if rangeCount < n {
			return fmt.Errorf("sizes.Len() = %d, but %s has only %d ranges", n, name, rangeCount)
		}
	}
	if dst, ok := b.dst.(Ranges[T]); ok && engine.ShareMemory([...]any{dst.starts, b.src, b.sizes}, dst.buffer) {
		return errors.New("the buffer of dst overlaps src, sizes or the offsets of dst; use disjoint slices, or copy into another buffer")
	}
	return nil
}

func lengthOf[T any](s Seq[T]) int {
	if s == nil {
		return 0
	}
	return s.Len()
}

func copySequentially[T any](q *lanes.Queue, b batch[T], n int) {
	partitionCount := partitionsPerCore*q.Device().Info().Cores/max(n, 1) + 1
	for first := 0; first < n; first += maxSubBatchSize {
		q.Launch(lanes.Over(partitionCount, min(n-first, maxSubBatchSize)), sequentialRangeCopy[T]{itemCopier[T]{b}, first, partitionCount})
	}
}

func copyUnits[V any](q *lanes.Queue, copier rangeCopier[V], n, capacity int) {
	copySubBatches(q, copier, n, capacity, func(s subBatch) lanes.Kernel { return smallRangeCopy[V]{s, copier} })
}

func copyVectors[T, G any](q *lanes.Queue, b batch[T], n, capacity int) {
	copier := vectorCopier[T, G]{granuleCopier[T, G]{batch: b}}
	copySubBatches[vectorPair](q, copier, n, capacity*sizeOf[T]()/vectorBytes, func(s subBatch) lanes.Kernel { return smallRangeVectorCopy[T, G]{s, copier} })
}

// copySubBatches copies n ranges into a destination of capacity units, with two launches for each subBatch.
// The first copies the small ranges and fills a largeRangeQueue, and the second copies the ranges in that queue.
func copySubBatches[V any](q *lanes.Queue, copier rangeCopier[V], n, capacity int, newSmallRangeKernel func(subBatch) lanes.Kernel) {
	const warpsPerSM = 64
	residentWarps := warpsPerSM * q.Device().Info().Cores
	entryCount, tileSize := min(n, maxSubBatchSize), copyTileSize[V]()
	if capacity == unknownCapacity {
		capacity = residentWarps * 16 * tilesPerWarp * tileSize
	} else {
		entryCount = min(entryCount, capacity/(largeRangeThreshold+1))
	}
	s := subBatch{rangesPerWarp: min(n/residentWarps+1, unitsPerWarp*n/(capacity+1)+1, warpSize)}
	s.largeRanges.rangeIndices, s.largeRanges.firstTiles = lanes.Scratch[uint32](q, entryCount), lanes.Scratch[int](q, entryCount)
	defer s.largeRanges.rangeIndices.Free()
	defer s.largeRanges.firstTiles.Free()
	warpCount := max(capacity/(tilesPerWarp*tileSize), min(capacity/tileSize, residentWarps), warpsPerGroup)
	for ; s.first < n; s.first += maxSubBatchSize {
		s.count, s.largeRanges.counters = min(n-s.first, maxSubBatchSize), lanes.Alloc[uint64](q, 1)
		q.Launch(lanes.Groups((s.count-1)/(s.rangesPerWarp*warpsPerGroup)+1).Of(groupSize), newSmallRangeKernel(s))
		if entryCount > 0 {
			q.Launch(lanes.Groups(1<<(bits.Len(uint(warpCount))-1)/warpsPerGroup).Of(groupSize), largeRangeCopy[V]{s, copier})
		}
		s.largeRanges.counters.Free()
	}
}
