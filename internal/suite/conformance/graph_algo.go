package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/algo"
	"github.com/lanes/lanes/random"
)

// replayedCall is a call of package algo from a buffer of In to a buffer of Out. The types are those of the algo suite, whose kernels it reuses.
type replayedCall[In, Out comparable] struct {
	generate func(*env) In
	invalid  *In // an element on which the call faults, if there is one
	record   func(q *lanes.Queue, dst lanes.Buffer[Out], src lanes.Buffer[In])
	// reference computes dst, which is zero and has the length of src.
	reference func(dst []Out, src []In)
	minLength int // at the quick level on a host device
}

// check replays the call with new inputs in each round. The second round has an invalid element, which stops the call's kernels midway.
func (c replayedCall[In, Out]) check(e *env) error {
	lengths := []int{33, 4097 + e.scaleSize(1<<20)}
	if e.info.Host && e.level == Quick {
		lengths = []int{max(c.minLength, 300)}
	}
	for _, n := range lengths {
		dst, src := lanes.Scratch[Out](e.Queue, n), lanes.Scratch[In](e.Queue, n)
		err := e.withGraph(func(q *lanes.Queue) { c.record(q, dst, src) }, func(g *lanes.Graph) error {
			for round := range 2 + e.scaleSize(8) {
				if err := c.checkReplay(e, g, dst, src, round == 1); err != nil {
					return fmt.Errorf("with %d elements, replay %d: %w", n, round, err)
				}
			}
			return nil
		})
		if freeAll(dst, src); err != nil {
			return err
		}
	}
	return nil
}

func (c replayedCall[In, Out]) checkReplay(e *env, g *lanes.Graph, dst lanes.Buffer[Out], src lanes.Buffer[In], shouldFault bool) error {
	values, expected := generateValues(e, src.Len(), c.generate), make([]Out, dst.Len())
	if shouldFault = shouldFault && c.invalid != nil; shouldFault {
		values[len(values)/2] = *c.invalid
	}
	src.Write(e.Queue, values)
	dst.Write(e.Queue, expected)
	err := e.runOnNewQueue(func(e *env) error {
		e.Replay(g)
		return nil
	})
	if !shouldFault {
		c.reference(expected, values)
		return cmp.Or(err, expectElements(e, dst, func(i int) Out { return expected[i] }))
	}
	if _, isFault := errors.AsType[*lanes.Fault](err); !isFault {
		return fmt.Errorf("actual %w, expected a fault", orNoError(err))
	}
	return e.expectError("poisoned by", func(e *env) error { return dst.ReadInto(e.Queue, expected) })
}

func listGraphAlgoTests() []Test {
	const binCount = 32
	type maps = lanes.Buffer[affine]
	identity, invalidMap, invalidBin := affine{1, true, 0}, new(affine), new(uint32(faultOffset))
	generateBin := func(e *env) uint32 { return e.random.Uint32N(binCount) }
	return []Test{
		{"graph/algo/reduce", replayedCall[affine, affine]{generateAffine, invalidMap, func(q *lanes.Queue, dst, src maps) {
			algo.Reduce(q, dst.Slice(0, 1), src, identity, compose{})
		}, func(dst, src []affine) { dst[0] = reducePairwise(src, identity, compose{}) }, 0}.check},

		{"graph/algo/segments", replayedCall[affine, affine]{generateAffine, invalidMap, func(q *lanes.Queue, dst, src maps) {
			offsets := lanes.Alloc[int](q, 3) // 0, 5 and src.Len()
			defer offsets.Free()
			algo.Copy(q, offsets.Slice(1, 2), algo.Constant(5, 1))
			algo.Copy(q, offsets.Slice(2, 3), algo.Constant(src.Len(), 1))
			algo.ReduceSegments(q, dst.Slice(0, 2), src, offsets, identity, compose{})
		}, func(dst, src []affine) {
			dst[0], dst[1] = reducePairwise(src[:5], identity, compose{}), reducePairwise(src[5:], identity, compose{})
		}, 0}.check},

		{"graph/algo/scan", replayedCall[affine, affine]{generateAffine, invalidMap, func(q *lanes.Queue, dst, src maps) {
			algo.Scan(q, dst, src, identity, compose{})
			algo.InclusiveScan(q, dst, dst, identity, compose{})
		}, func(dst, src []affine) {
			exclusive, inclusive := identity, identity
			for i, m := range src {
				inclusive = compose{}.Apply(inclusive, exclusive)
				dst[i], exclusive = inclusive, compose{}.Apply(exclusive, m)
			}
		}, 0}.check},

		// The last element of dst is the count. The invalid element is selected, and is out of range for the gather.
		// Several tiles exercise the look-back state, which a fault leaves incomplete.
		{"graph/algo/select", replayedCall[uint32, int]{func(e *env) uint32 { return e.random.Uint32N(2) * (faultOffset + 1) }, invalidBin, func(q *lanes.Queue, dst lanes.Buffer[int], src words) {
			last := dst.Len() - 1
			algo.Select(q, dst.Slice(0, last), dst.Slice(last, last+1), algo.Gather(algo.Counting(7, 1), src), algo.Transform(src, isBelow{faultOffset + 1}))
		}, func(dst []int, src []uint32) {
			count := len(slices.DeleteFunc(src, func(index uint32) bool { return index != 0 }))
			copy(dst, slices.Repeat([]int{7}, count))
			dst[len(dst)-1] = count
		}, 4097}.check},

		{"graph/algo/histogram", replayedCall[uint32, int]{generateBin, invalidBin, func(q *lanes.Queue, dst lanes.Buffer[int], src words) {
			algo.Histogram(q, dst.Slice(0, binCount), src)
		}, func(dst []int, src []uint32) {
			for _, bin := range src {
				dst[bin]++
			}
		}, 0}.check},

		{"graph/algo/sort", replayedCall[uint32, uint32]{generateSparseKey, nil, func(q *lanes.Queue, dst, src words) {
			dst.CopyFrom(q, src)
			algo.Sort(q, dst)
		}, func(dst, src []uint32) { copy(dst, slices.Sorted(slices.Values(src))) }, 0}.check},

		{"graph/algo/sort-by-key", replayedCall[affine, affine]{generateAffine, invalidMap, func(q *lanes.Queue, dst, src maps) {
			dst.CopyFrom(q, src)
			algo.SortBy(q, dst, coarseOffsetKey{})
		}, func(dst, src []affine) {
			copy(dst, slices.SortedStableFunc(slices.Values(src), func(a, b affine) int { return cmp.Compare(coarseOffsetKey{}.Apply(a), coarseOffsetKey{}.Apply(b)) }))
		}, 0}.check},

		// Range r is the element src[r] of src, at dst[r].
		{"graph/algo/copy-batched", replayedCall[int64, int64]{func(e *env) int64 { return e.random.Int64N(binCount) }, new(int64(-1)), func(q *lanes.Queue, dst, src lanes.Buffer[int64]) {
			algo.CopyBatched(q, algo.Offsets(dst, algo.Counting(0, dst.Len())), algo.Offsets(src, src), algo.Constant(1, dst.Len()))
		}, func(dst, src []int64) {
			for r, start := range src {
				dst[r] = src[start]
			}
		}, 0}.check},

		{"graph/algo/random", replayedCall[uint32, float32]{generateBin, invalidBin, func(q *lanes.Queue, dst lanes.Buffer[float32], src words) {
			table := lanes.Scratch[float32](q, binCount)
			defer table.Free()
			algo.Copy(q, table, random.Normal[float32](1, binCount))
			algo.Copy(q, dst, algo.Gather(table, src))
		}, func(dst []float32, src []uint32) {
			for i, index := range src {
				dst[i] = random.Normal[float32](1, binCount).At(lanes.Thread{}, int(index))
			}
		}, 0}.check},
	}
}
