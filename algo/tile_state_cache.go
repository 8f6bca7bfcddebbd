package algo

import (
	"sync/atomic"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/runtime/engine"
)

// cachedTileStates is a queue's reusable tileStateTable. It saves a small call from allocating and clearing one.
type cachedTileStates struct {
	lanes.Buffer[uint64]
	launchCount    atomic.Uint64
	takenWordCount atomic.Int64 // by the calls that a graph has recorded
}

const (
	cachedWordCount = 4096
	clearInterval   = 1 << 30 // launches, after which the epoch has reached half of its 32-bit range
)

func fitsCachedTileStates[T any](tileCount int) bool {
	return tileCount*descriptorWordCount[T]() < cachedWordCount
}

// withTileStates calls launch with a table for one launch of tileCount tiles.
func withTileStates[T any](q *lanes.Queue, tileCount int, launch func(tileStateTable[T])) {
	wordCount := 1 + tileCount*descriptorWordCount[T]()
	words := findCachedWords(q, wordCount)
	if words.Len() == 0 {
		words = lanes.Alloc[uint64](q, wordCount)
		defer words.Free()
	}
	launch(tileStateTable[T]{words: words})
}

// findCachedWords returns at least wordCount words of q's cached table, or none. In a graph, which zeroes the table
// once for each replay, calls get disjoint parts of it, so that they can overlap.
func findCachedWords(q *lanes.Queue, wordCount int) (words lanes.Buffer[uint64]) {
	if wordCount > cachedWordCount {
		return words
	}
	cached := getCachedTileStates(q)
	if engine.GetQueue(q).IsRecording() {
		alignedCount := wordCount + wordCount%2
		if end := int(cached.takenWordCount.Add(int64(alignedCount))); end <= cachedWordCount {
			words = cached.Slice(end-alignedCount, end)
		}
		return words
	}
	if cached.launchCount.Add(1)%clearInterval == 0 {
		Copy(q, cached.Buffer, Constant[uint64](0, cachedWordCount))
	}
	return cached.Buffer
}

func getCachedTileStates(q *lanes.Queue) *cachedTileStates {
	return q.Keep(func() *cachedTileStates { return &cachedTileStates{Buffer: lanes.Alloc[uint64](q, cachedWordCount)} })
}
