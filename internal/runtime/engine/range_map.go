package engine

import "github.com/tidwall/btree"

// rangeMap hides the type of a btree.Map, whose methods Go would otherwise compile again in each package that uses a Queue.
type rangeMap interface {
	Set(end int, r poisonedRange) (previous poisonedRange, replaced bool)
	Delete(end int) (previous poisonedRange, deleted bool)
	Len() int
	findFirst(minEnd int) (r poisonedRange, found bool)
}

type rangeTree struct{ btree.Map[int, poisonedRange] }

func newRangeMap() rangeMap { return new(rangeTree) }

func (tree *rangeTree) findFirst(minEnd int) (r poisonedRange, found bool) {
	tree.Ascend(minEnd, func(_ int, first poisonedRange) bool {
		r, found = first, true
		return false
	})
	return r, found
}
