package collective_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/algo"
	"github.com/lanes/lanes/collective"
	"github.com/lanes/lanes/half"
	"github.com/lanes/lanes/internal/collective/launcher"
	"github.com/lanes/lanes/lanestest"
	"github.com/lanes/lanes/op"
)

// getTestDeviceKind returns the kind of device for the ranks: one with a short compile time.
func getTestDeviceKind() string {
	if len(launcher.ListDevices("cuda")) > 0 {
		return "cuda"
	}
	return "go"
}

// oracle generates inputs of an element type, and computes expected results with Go's operators on the host.
type oracle[T collective.Element] struct {
	generate func(random *rand.Rand, o collective.Op) T
	ops      map[collective.Op]func(a, b T) T
}

func newReferenceOps[T op.Number]() map[collective.Op]func(a, b T) T {
	return map[collective.Op]func(a, b T) T{
		collective.Sum: func(a, b T) T { return a + b }, collective.Prod: func(a, b T) T { return a * b },
		collective.Min: func(a, b T) T { return min(a, b) }, collective.Max: func(a, b T) T { return max(a, b) },
	}
}

// newIntegerOracle generates extreme values often, so that sums wrap and signs matter.
func newIntegerOracle[T interface {
	collective.Element
	op.Integer
}]() oracle[T] {
	return oracle[T]{func(random *rand.Rand, _ collective.Op) T {
		return []T{0, ^T(0), T(random.Uint64()), T(random.Uint64())}[random.IntN(4)]
	}, newReferenceOps[T]()}
}

// newFloatOracle generates small integers, whose sums and products are exact in any order, and for Min and Max also the special values.
func newFloatOracle[T collective.Element](from func(float64) T, to func(T) float64) oracle[T] {
	a := oracle[T]{ops: map[collective.Op]func(a, b T) T{}, generate: func(random *rand.Rand, o collective.Op) T {
		special := []float64{math.NaN(), -math.NaN(), 0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), 1e-7, -1e-40}
		if i := random.IntN(2 * len(special)); i < len(special) && (o == collective.Min || o == collective.Max) {
			return from(special[i])
		}
		return from(float64((1 + random.IntN(4)) * (2*random.IntN(2) - 1)))
	}}
	for o, exact := range newReferenceOps[float64]() {
		a.ops[o] = func(x, y T) T { return from(exact(to(x), to(y))) }
	}
	return a
}

func isFullRun() bool { return !testing.Short() && os.Getenv("CI") != "" }

func TestEveryCallAndType(t *testing.T) {
	identity := func(x float64) float64 { return x }
	test := func(t *testing.T, q *lanes.Queue, c *collective.Comm) {
		newIntegerOracle[int8]().testAllCalls(t, q, c)
		newIntegerOracle[uint8]().testAllCalls(t, q, c)
		newIntegerOracle[int32]().testAllCalls(t, q, c)
		newIntegerOracle[uint32]().testAllCalls(t, q, c)
		newIntegerOracle[int64]().testAllCalls(t, q, c)
		newIntegerOracle[uint64]().testAllCalls(t, q, c)
		newFloatOracle(func(x float64) float32 { return float32(x) }, func(x float32) float64 { return float64(x) }).testAllCalls(t, q, c)
		newFloatOracle(identity, identity).testAllCalls(t, q, c)
		newFloatOracle(half.From[float64], half.Float16.Float64).testAllCalls(t, q, c)
		newFloatOracle(half.BFrom[float64], half.BFloat16.Float64).testAllCalls(t, q, c)
	}
	for size := 1; size <= 4; size++ {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			if size != 2 && testing.Short() || size == 4 && !isFullRun() {
				t.Skip("-short runs only two ranks, and four need CI set")
			}
			t.Setenv("LANES_DEVICE", getTestDeviceKind())
			lanestest.Ranks(t, size, test)
		})
	}
}

func TestOtherDevices(t *testing.T) {
	for _, kind := range []string{"check", "opencl"} {
		t.Run(kind, func(t *testing.T) {
			if len(launcher.ListDevices(kind)) == 0 || testing.Short() {
				t.Skip("requires the device, and is skipped by -short")
			}
			t.Setenv("LANES_DEVICE", kind)
			lanestest.Ranks(t, 2, newIntegerOracle[uint32]().testAllCalls)
		})
	}
}

func (a oracle[T]) testAllCalls(t *testing.T, q *lanes.Queue, c *collective.Comm) {
	counts := []int{0, 1, 131}
	if collective.TypeName[T]() == "uint64" {
		counts = append(counts, 140_001) // several of MPI's staging chunks
	}
	for _, count := range counts {
		for _, inPlace := range []bool{false, true} {
			f := callFixture[T]{a, t, q, c, count, inPlace}
			f.testDataMovement()
			for o := range collective.Min + 1 {
				f.testReductions(o)
			}
		}
	}
}

type callFixture[T collective.Element] struct {
	oracle[T]
	t       *testing.T
	q       *lanes.Queue
	c       *collective.Comm
	count   int
	inPlace bool
}

// generateInputs returns the input of every rank. Each input has a block for each rank.
func (f callFixture[T]) generateInputs(o collective.Op) (inputs [][]T) {
	random := rand.New(rand.NewPCG(uint64(f.count), uint64(o)))
	for range f.c.Size() {
		values := make([]T, f.c.Size()*f.count)
		for i := range values {
			values[i] = f.generate(random, o)
		}
		inputs = append(inputs, values)
	}
	return inputs
}

func (f callFixture[T]) getBlock(values []T, rank int) []T { return values[rank*f.count:][:f.count] }

// verifyCall runs call on input, and compares dst with expected. In place, the shorter buffer is the rank's own block of the longer.
func (f callFixture[T]) verifyCall(name string, input, expected []T, call func(dst, src lanes.Buffer[T])) {
	f.t.Helper()
	dst, src := lanes.Scratch[T](f.q, len(expected)), lanes.Scratch[T](f.q, len(input))
	defer dst.Free()
	defer src.Free()
	first := f.c.Rank() * f.count
	switch {
	case f.inPlace && len(input) < len(expected):
		src = dst.Slice(first, first+f.count)
	case f.inPlace && len(input) > len(expected):
		dst = src.Slice(first, first+f.count)
	case f.inPlace:
		dst = src
	}
	src.Write(f.q, input)
	call(dst, src)
	if lanestest.Verify(f.t, f.q, dst, func(i int) T { return expected[i] }); f.t.Failed() {
		f.t.Fatalf("in %s of %d %s, in place: %v", name, f.count, collective.TypeName[T](), f.inPlace)
	}
}

func (f callFixture[T]) testReductions(o collective.Op) {
	q, c, inputs := f.q, f.c, f.generateInputs(o)
	input, expected, root := inputs[c.Rank()], slices.Clone(inputs[0]), c.Size()-1
	for _, values := range inputs[1:] {
		for i, v := range values {
			expected[i] = f.ops[o](expected[i], v)
		}
	}
	f.verifyCall(fmt.Sprint("AllReduce ", o), input, expected, func(dst, src lanes.Buffer[T]) { collective.AllReduce(q, c, dst, src, o) })
	f.verifyCall(fmt.Sprint("ReduceScatter ", o), input, f.getBlock(expected, c.Rank()), func(dst, src lanes.Buffer[T]) { collective.ReduceScatter(q, c, dst, src, o) })
	if c.Rank() != root {
		expected = input
	}
	f.verifyCall(fmt.Sprint("Reduce ", o), input, expected, func(dst, src lanes.Buffer[T]) {
		if !f.inPlace {
			dst.CopyFrom(q, src)
		}
		collective.Reduce(q, c, dst, src, o, root)
	})
}

func (f callFixture[T]) testDataMovement() {
	q, c, inputs := f.q, f.c, f.generateInputs(collective.Min)
	rank, size := c.Rank(), c.Size()
	input, previous, next := inputs[rank], (rank+size-1)%size, (rank+1)%size
	var gathered []T
	for _, values := range inputs {
		gathered = append(gathered, f.getBlock(values, rank)...)
	}
	f.verifyCall("AllToAll", input, gathered, func(dst, src lanes.Buffer[T]) { collective.AllToAll(q, c, dst, src) })
	f.verifyCall("AllGather", f.getBlock(inputs[0], rank), inputs[0], func(dst, src lanes.Buffer[T]) { collective.AllGather(q, c, dst, src) })
	f.verifyCall("Broadcast", input, inputs[size/2], func(dst, src lanes.Buffer[T]) { collective.Broadcast(q, c, dst, src, size/2) })
	f.verifyCall("Exchange", input, inputs[previous], func(dst, src lanes.Buffer[T]) { collective.Exchange(q, c, dst, previous, src, next) })
	if size > 1 {
		f.verifyCall("Send and Recv", input, inputs[0], func(dst, src lanes.Buffer[T]) { // rank 0's input travels around the ring
			if rank == 0 {
				collective.Send(q, c, src, next)
			}
			if collective.Recv(q, c, dst, previous); rank > 0 {
				collective.Send(q, c, dst, next)
			}
		})
	}
}

// Some libraries compare unsigned numbers as signed, and saturate narrow sums.
func TestKnownLibraryBugsAreAvoided(t *testing.T) {
	t.Setenv("LANES_DEVICE", getTestDeviceKind())
	lanestest.Ranks(t, 2, func(t *testing.T, q *lanes.Queue, c *collective.Comm) {
		extremes := lanestest.New(t, q, 2, func(i int) uint64 { return -uint64(i ^ c.Rank()) })
		collective.AllReduce(q, c, extremes, extremes, collective.Min)
		lanestest.Verify(t, q, extremes, func(int) uint64 { return 0 })
		halves := lanestest.New(t, q, 256, func(int) int8 { return 64 })
		collective.AllReduce(q, c, halves, halves, collective.Sum)
		lanestest.Verify(t, q, halves, func(int) int8 { return -128 })
	})
}

func TestCallsAcrossQueuesAndInGraphs(t *testing.T) {
	t.Setenv("LANES_DEVICE", getTestDeviceKind())
	lanestest.Ranks(t, 2, func(t *testing.T, q *lanes.Queue, c *collective.Comm) {
		const callCount = 600 // more than a queue keeps in flight
		other := q.Device().Queue(context.WithoutCancel(t.Context()))
		b := lanestest.New(t, q, callCount, func(i int) int64 { return int64(i * (1 + c.Rank())) })
		for i := range callCount {
			queue := q
			if i%(150+7*c.Rank()) == 0 {
				queue = other
			}
			collective.AllReduce(queue, c, b.Slice(i, i+1), b.Slice(i, i+1), collective.Sum)
		}
		collective.Barrier(q, c)
		lanestest.Verify(t, q, b, func(i int) int64 { return int64(3 * i) })
		testReplays(t, q, c)
		testFailedCapturesAndClose(t, q, c)
	})
}

func TestCountsBeyond31Bits(t *testing.T) {
	t.Setenv("LANES_DEVICE", getTestDeviceKind())
	lanestest.Ranks(t, 2, func(t *testing.T, q *lanes.Queue, c *collective.Comm) {
		const n, tail = 1<<31 + 1001, 2000
		if !isFullRun() || q.Device().Info().Memory < 6*n {
			t.Skip("requires 2 GiB on each rank, and runs only with CI set and without -short")
		}
		b := lanes.Scratch[uint8](q, n)
		tailSlice := b.Slice(n-tail, n)
		algo.Copy(q, tailSlice, algo.Counting(uint8(1+c.Rank()), tail))
		collective.Broadcast(q, c, b, b, 1)
		lanestest.VerifySeq(t, q, tailSlice, algo.Counting[uint8](2, tail))
		if getTestDeviceKind() == "cuda" { // MPI would need four times the memory
			collective.AllReduce(q, c, b, b, collective.Sum)
			lanestest.Verify(t, q, tailSlice, func(i int) uint8 { return uint8(4 + 2*i) })
		}
	})
}
