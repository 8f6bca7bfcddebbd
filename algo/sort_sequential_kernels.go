package algo

import (
	"github.com/lanes/lanes"
	"github.com/lanes/lanes/op"
)

// keyDifferences is the sequence of each element's radix key XOR that of element 0.
type keyDifferences[T any] struct {
	data     lanes.Buffer[T]
	radixKey op.Func[T, uint64]
}

func (d keyDifferences[T]) Len() int { return d.data.Len() }

func (d keyDifferences[T]) At(t lanes.Thread, i int) uint64 {
	return d.radixKey.Apply(d.data.At(t, i)) ^ d.radixKey.Apply(d.data.At(t, 0))
}

// getPartition returns the calling work-item's contiguous partition of s.
func getPartition[T any](t lanes.Thread, s []T) []T {
	size := divideRoundUp(len(s), t.Count())
	return s[min(t.Index()*size, len(s)):min((t.Index()+1)*size, len(s))]
}

// sequentialDigitHistogram is tileDigitHistogram with one work-item for each tile, of any size.
type sequentialDigitHistogram[T any, K op.Number] tileDigitHistogram[T, K]

func (k sequentialDigitHistogram[T, K]) Run(t lanes.Thread) {
	if k.pass.isSkipped(t) {
		return
	}
	var counts [radix]int
	_, src := k.pass.selectBuffers(t)
	for _, v := range getPartition(t, src) {
		counts[extractDigit(k.pass.radixKey.Apply(v), k.pass.digitIndex)]++
	}
	for digit := range counts {
		k.table.In(t)[digit*t.Count()+t.Index()] = counts[digit]
	}
}

// sequentialScatter scatters each tile in one work-item. Its table is the exclusive scan of sequentialDigitHistogram's.
type sequentialScatter[T any, K op.Number] tileDigitHistogram[T, K]

func (k sequentialScatter[T, K]) Run(t lanes.Thread) {
	if k.pass.isSkipped(t) {
		return
	}
	var next [radix]int
	for digit := range next {
		next[digit] = k.table.At(t, digit*t.Count()+t.Index())
	}
	dst, src := k.pass.selectBuffers(t)
	for _, v := range getPartition(t, src) {
		digit := extractDigit(k.pass.radixKey.Apply(v), k.pass.digitIndex)
		dst[next[digit]] = v
		next[digit]++
	}
}

type sequentialCopyBack[T any, K op.Number] copyBack[T, K]

func (k sequentialCopyBack[T, K]) Run(t lanes.Thread) {
	if k.pass.isInAlternate(t, sizeOf[K]()) {
		copy(getPartition(t, k.pass.data.In(t)), getPartition(t, k.pass.alternate.In(t)))
	}
}
