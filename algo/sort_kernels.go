package algo

import (
	"github.com/lanes/lanes"
	"github.com/lanes/lanes/atom"
	"github.com/lanes/lanes/group"
	"github.com/lanes/lanes/op"
)

// radixPass is one pass of an LSD radix sort. The passes alternate between data and alternate, as with CUB's DoubleBuffer.
// Only the device knows which digits vary, so a pass on a constant digit is launched and returns immediately.
// Kernels do not embed it, since Go would compile four wrappers of each promoted method for each kernel and element type.
type radixPass[T any, K op.Number] struct {
	_               [0]K // makes K visible to the compiler
	data, alternate lanes.Buffer[T]
	radixKey        op.Func[T, uint64]
	varyingBits     lanes.Buffer[uint64] // the bits that are not equal in all radix keys
	digitIndex      int
}

func (s radixPass[T, K]) getDigit(v T) int { return extractDigit(s.radixKey.Apply(v), s.digitIndex) }

func (s radixPass[T, K]) isSkipped(t lanes.Thread) bool {
	return extractDigit(s.varyingBits.At(t, 0), s.digitIndex) == 0
}

// isInAlternate reports whether an odd number of the passes before digitIndex were executed.
func (s radixPass[T, K]) isInAlternate(t lanes.Thread, digitIndex int) (isOdd bool) {
	for earlierIndex := range sizeOf[K]() {
		isOdd = isOdd != (earlierIndex < digitIndex && extractDigit(s.varyingBits.At(t, 0), earlierIndex) != 0)
	}
	return isOdd
}

func (s radixPass[T, K]) selectBuffers(t lanes.Thread) (dst, src []T) {
	if s.isInAlternate(t, s.digitIndex) {
		return s.data.In(t), s.alternate.In(t)
	}
	return s.alternate.In(t), s.data.In(t)
}

// copyBack copies alternate to data, if an odd number of passes were executed.
type copyBack[T any, K op.Number] struct{ pass radixPass[T, K] }

func (k copyBack[T, K]) Run(t lanes.Thread) {
	if k.pass.isInAlternate(t, sizeOf[K]()) {
		for i := t.Index(); i < k.pass.data.Len(); i += t.Count() {
			k.pass.data.In(t)[i] = k.pass.alternate.At(t, i)
		}
	}
}

// globalDigitHistogram counts the digit values for all passes in one read of the input, and computes varyingBits.
type globalDigitHistogram[T any, K op.Number] struct {
	pass   radixPass[T, K]
	counts lanes.Buffer[uint64]
}

func (k globalDigitHistogram[T, K]) Run(t lanes.Thread) {
	privatized, firstKey, varyingBits := group.Make[uint32](t, sizeOf[K]()*radix), k.pass.radixKey.Apply(k.pass.data.At(t, 0)), uint64(0)
	countDigits := func(v T) {
		key := k.pass.radixKey.Apply(v)
		varyingBits |= key ^ firstKey
		for digitIndex := range sizeOf[K]() {
			atom.FetchAdd(&privatized[digitIndex*radix+extractDigit(key, digitIndex)], 1)
		}
	}
	data, chunkSize := k.pass.data.In(t), bytesToItems[T](digitHistogramChunkBytes)
	for i := t.Index(); i < len(data)/chunkSize; i += t.Count() {
		values := loadChunk[T](t, k.pass.data, i*chunkSize, chunkSize)
		for j := range chunkSize {
			countDigits(values[j])
		}
	}
	if t.Index() < len(data)%chunkSize {
		countDigits(data[len(data)-1-t.Index()])
	}
	if varyingBits = group.Reduce(t, varyingBits, op.Or[uint64]{}); group.Index(t) == 0 {
		atom.FetchOr(&k.pass.varyingBits.In(t)[0], varyingBits)
	}
	addCounts(k.counts.In(t), privatized, group.Index(t), groupSize)
}

// tileDigitHistogram fills a table of counts that has one row for each digit value, and one column for each tile.
type tileDigitHistogram[T any, K op.Number] struct {
	pass  radixPass[T, K]
	table lanes.Buffer[int]
}

func (k tileDigitHistogram[T, K]) Run(t lanes.Thread) {
	if k.pass.isSkipped(t) {
		return
	}
	_, src := k.pass.selectBuffers(t)
	privatized, tile, size := group.Make[uint32](t, radix), group.ID(t).X, sortItemsPerThread[T](groupSize)*groupSize
	for i := tile*size + group.Index(t); i < min((tile+1)*size, len(src)); i += groupSize {
		atom.FetchAdd(&privatized[k.pass.getDigit(src[i])], 1)
	}
	group.Sync(t)
	k.table.In(t)[group.Index(t)*(t.Count()/groupSize)+tile] = int(privatized[group.Index(t)])
}
