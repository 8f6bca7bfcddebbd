package algo_test

import (
	"embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/algo"
	"github.com/lanes/lanes/lanestest"
)

//go:embed *_test.go
var source embed.FS
var _ = lanes.Register(source)

// copyRandomRanges compares with Go's copy, on slices of buffers that start at any alignment.
func copyRandomRanges[T comparable](t *testing.T, q *lanes.Queue, item func(i int) T) {
	for seed, maxSize := range []int{1, 9, 70, 300, 20_000} {
		if maxSize < 70 && isReducedRun(q) { // hundreds of ranges
			continue
		}
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		src := make([]T, 2*maxSize+random.IntN(50))
		for i := range src {
			src[i] = item(i + 1)
		}
		var expected []T
		var sizes, from, to []int32
		for len(expected) < 3*maxSize+1500 {
			size := random.IntN(maxSize + 1)
			start := [...]int{0, len(src) - size, random.IntN(len(src) - size + 1)}[random.IntN(3)]
			expected = append(expected, make([]T, random.IntN(3)*len(sizes)%4)...)
			sizes, from, to = append(sizes, int32(size)), append(from, int32(start)), append(to, int32(len(expected)))
			expected = append(expected, src[start:start+size]...)
		}
		srcSkip, dstSkip := random.IntN(17), random.IntN(17)
		in := lanes.From(q, append(make([]T, srcSkip), src...)).Slice(srcSkip, srcSkip+len(src))
		out := lanes.Alloc[T](q, dstSkip+len(expected)).Slice(dstSkip, dstSkip+len(expected))
		algo.CopyBatched(q, algo.Offsets(out, lanes.From(q, to)), algo.Offsets(in, lanes.From(q, from)), lanes.From(q, sizes))
		lanestest.Verify(t, q, out, func(i int) T { return expected[i] })
	}
}

type padded struct {
	flag  bool
	value float64
	small int16
}

func TestCopyBatchedAgainstGo(t *testing.T) {
	lanestest.Each(t, func(t *testing.T, q *lanes.Queue) {
		copyRandomRanges(t, q, func(i int) byte { return byte(i%251 + 1) })
		copyRandomRanges(t, q, func(i int) int16 { return int16(i) })
		copyRandomRanges(t, q, func(i int) [3]byte { return [3]byte{byte(i), byte(i >> 8), 1} })
		copyRandomRanges(t, q, func(i int) int64 { return int64(i) })
		copyRandomRanges(t, q, func(i int) float32 { return float32(i) })
		copyRandomRanges(t, q, func(i int) padded { return padded{true, float64(i), int16(-i)} })
		copyRandomRanges(t, q, func(i int) [4]int { return [4]int{i, -i, 3, i * i} })
		copyRandomRanges(t, q, func(int) struct{} { return struct{}{} })
	})
}

type indexSource struct{}

func (indexSource) Get(_ lanes.Thread, r, i int) int { return r*100_000 + i }

// columnDest adds range r to column r of a matrix.
type columnDest struct {
	cells lanes.Buffer[int]
	width int
}

func (c columnDest) Put(t lanes.Thread, r, i, v int) { c.cells.In(t)[i*c.width+r] += v }

func TestCopyBatchedCustomSourceAndDest(t *testing.T) {
	lanestest.Each(t, func(t *testing.T, q *lanes.Queue) {
		sizes := []uint16{3, 0, 5000, 1024, 1025}
		cells := lanestest.New(t, q, 5000*len(sizes), func(int) int { return 7 })
		algo.CopyBatched[int](q, columnDest{cells, len(sizes)}, indexSource{}, lanes.From(q, sizes))
		lanestest.Verify(t, q, cells, func(cell int) int {
			if r, i := cell%len(sizes), cell/len(sizes); i < int(sizes[r]) {
				return 7 + r*100_000 + i
			}
			return 7
		})
	})
}

func TestCopyBatchedErrors(t *testing.T) {
	for _, c := range []struct {
		sizes, from, to []int
		expected        string
		isFault         bool
	}{
		{[]int{1, -2}, []int{0, 0}, []int{0, 1}, "range 1 has negative size -2", true},
		{[]int{1, 4}, []int{0, 7}, []int{0, 1}, "range 1 exceeds the bounds of src: size 4 at offset 7", true},
		{[]int{1}, []int{0}, []int{-1}, "range 0 exceeds the bounds of dst", true},
		{[]int{1}, []int{0}, []int{1 << 32}, "range 0 exceeds the bounds of dst", true},
		{[]int{1<<63 - 1}, []int{5}, []int{5}, "exceeds the bounds of src", true},
		{[]int{1, 1}, []int{0}, []int{0, 1}, "sizes.Len() = 2, but src has only 1 ranges", false},
	} {
		t.Run(fmt.Sprint(c.sizes, c.from, c.to), func(t *testing.T) {
			lanestest.Each(t, func(t *testing.T, q *lanes.Queue) {
				in, out := lanes.Alloc[byte](q, 10), lanes.Alloc[byte](q, 10)
				algo.CopyBatched(q, algo.Offsets(out, lanes.From(q, c.to)), algo.Offsets(in, lanes.From(q, c.from)), lanes.From(q, c.sizes))
				err := q.Wait()
				if _, isFault := errors.AsType[*lanes.Fault](err); err == nil || !strings.Contains(err.Error(), c.expected) || isFault != c.isFault {
					t.Fatalf("actual error %v, expected %q", err, c.expected)
				}
				if _, err := in.Read(q.Device().Queue(t.Context())); err != nil {
					t.Errorf("src is poisoned: %v", err)
				}
				if _, err := out.Read(q.Device().Queue(t.Context())); err == nil {
					t.Error("dst is not poisoned")
				}
			})
		})
	}
}

func TestCopyBatchedOverlap(t *testing.T) {
	lanestest.Each(t, func(t *testing.T, q *lanes.Queue) {
		b, zero, two := lanes.From(q, []int{1, 2, 3, 4}), algo.Constant(0, 1), algo.Constant(2, 1)
		algo.CopyBatched(q, algo.Offsets(b.Slice(2, 4), zero), algo.Offsets(b.Slice(0, 2), zero), two)
		lanestest.Verify(t, q, b, func(i int) int { return i%2 + 1 })
		algo.CopyBatched(q, algo.Offsets(b.Slice(1, 4), zero), algo.Offsets(b.Slice(0, 2), zero), two)
		if err := q.Wait(); err == nil || !strings.Contains(err.Error(), "overlaps") {
			t.Errorf("actual error %v, expected an overlap error", err)
		}
	})
}

func TestCopyBatchedScratch(t *testing.T) {
	lanestest.Each(t, func(t *testing.T, q *lanes.Queue) {
		const ranges = 5000
		device, err := lanes.Open(q.Device().Info().Name) // a new device, so that its pool holds only the copy's scratch memory
		if err != nil {
			t.Fatal(err)
		}
		scratchQueue := device.Queue(t.Context())
		cells := lanes.Alloc[int](scratchQueue, ranges)
		before, _ := device.Usage()
		algo.CopyBatched[int](scratchQueue, columnDest{cells, 0}, indexSource{}, algo.Constant(0, ranges))
		inUse, pooled := device.Usage()
		if err := errors.Join(scratchQueue.Wait(), device.Close()); err != nil || inUse+pooled-before > 64<<10+14*ranges {
			t.Errorf("%d bytes of scratch memory, with %v", inUse+pooled-before, err)
		}
	})
}
