package algo_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/algo"
	"github.com/lanes/lanes/internal/runtime/driver"
	"github.com/lanes/lanes/internal/runtime/driver/faultinject"
	"github.com/lanes/lanes/lanestest"
	"github.com/lanes/lanes/op"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // the compiler allocates much, and its live heap is small
	m.Run()
}

// isReducedRun reports whether a test omits its slowest inputs on q. It does so outside CI, on the interpreter of check.
func isReducedRun(q *lanes.Queue) bool {
	return os.Getenv("CI") == "" && q.Device().Info().FindsRaces
}

// forEachImplementation runs f on each device, and then runs the reduce-then-scan and sequential kernels under the race detector.
func forEachImplementation(t *testing.T, f func(*testing.T, *lanes.Queue, *rand.Rand)) {
	seeded := func(t *testing.T, q *lanes.Queue) { f(t, q, rand.New(rand.NewPCG(1, 2))) }
	lanestest.Each(t, seeded)
	for name, changeInfo := range map[string]func(*driver.Info){
		"no-forward-progress": func(info *driver.Info) { info.ForwardProgress = false },
		"sequential":          func(info *driver.Info) { info.FindsRaces = false },
	} {
		t.Run(name, func(t *testing.T) {
			seeded(t, faultinject.Open(t, faultinject.Faults{Info: changeInfo}).Queue(t.Context()))
		})
	}
}

// newUnalignedBuffer returns a buffer of values that starts one element into its allocation.
func newUnalignedBuffer[T any](q *lanes.Queue, values []T) lanes.Buffer[T] {
	b := lanes.Scratch[T](q, len(values)+1).Slice(1, len(values)+1)
	b.Write(q, values)
	return b
}

func generateValues[T any](n int, generate func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = generate()
	}
	return values
}

func expectContents[T comparable](t *testing.T, q *lanes.Queue, b lanes.Buffer[T], expected ...T) {
	t.Helper()
	lanestest.Verify(t, q, b, func(i int) T { return expected[i] })
}

// largeRecord is too large to be staged in shared memory.
type largeRecord struct {
	key    int8
	values [17]float32
}

type largeRecordKey struct{}

func (largeRecordKey) Apply(w largeRecord) int8 { return w.key }

// lastMinimum is associative but not commutative.
type lastMinimum struct{}

func (lastMinimum) Apply(a, b largeRecord) largeRecord {
	if a.key < b.key {
		return a
	}
	return b
}

type isNegative struct{}

func (isNegative) Apply(key int8) bool { return key < 0 }

func TestLargeElementsAgainstSlices(t *testing.T) {
	forEachImplementation(t, func(t *testing.T, q *lanes.Queue, random *rand.Rand) {
		for _, n := range []int{2 + random.IntN(1000), 1025 + random.IntN(2000)} {
			values := generateValues(n, func() largeRecord {
				return largeRecord{int8(random.Uint32()), [17]float32{random.Float32(), 16: random.Float32()}}
			})
			src, scanned := newUnalignedBuffer(q, values), []largeRecord{{key: 100}}
			for i, v := range values {
				scanned = append(scanned, lastMinimum{}.Apply(scanned[i], v))
			}
			dst, count := lanes.Scratch[largeRecord](q, n+1), lanes.Scratch[int](q, 1)
			algo.Scan(q, dst, src, scanned[0], lastMinimum{})
			expectContents(t, q, dst, scanned...)
			algo.Reduce(q, dst.Slice(0, 1), src, scanned[0], lastMinimum{})
			expectContents(t, q, dst.Slice(0, 1), scanned[n])

			selected := slices.DeleteFunc(slices.Clone(values), func(w largeRecord) bool { return w.key >= 0 })
			algo.Select(q, dst, count, src, algo.Transform(algo.Transform(src, largeRecordKey{}), isNegative{}))
			expectContents(t, q, count, len(selected))
			expectContents(t, q, dst.Slice(0, len(selected)), selected...)

			algo.SortBy(q, src, largeRecordKey{})
			slices.SortStableFunc(values, func(a, b largeRecord) int { return cmp.Compare(a.key, b.key) })
			expectContents(t, q, src, values...)
		}
	})
}

type celsius float32

func verifySort[K op.Number](t *testing.T, q *lanes.Queue, n int, generate func() K) {
	t.Helper()
	values := generateValues(n, generate)
	keys := newUnalignedBuffer(q, values)
	algo.Sort(q, keys)
	slices.SortStableFunc(values, cmp.Compare)
	expectContents(t, q, keys, values...)
}

func TestSortAgainstSlices(t *testing.T) {
	forEachImplementation(t, func(t *testing.T, q *lanes.Queue, random *rand.Rand) {
		sortInts := func(varyingBits int64) {
			verifySort(t, q, 8500, func() int64 { return int64(random.Uint64()) & varyingBits })
		}
		sortInts(0)
		sortInts(0xff << 40)
		if isReducedRun(q) {
			return
		}
		sortInts(math.MinInt64 + 0xf00f)
		verifySort(t, q, 8500, func() celsius {
			return celsius(math.Float32frombits(random.Uint32() & []uint32{1 << 31, 0xffc0_0000, 1<<32 - 1}[random.IntN(3)]))
		})
	})
}

func TestFloatScanIsBitwiseReproducible(t *testing.T) {
	var expected []float64
	forEachImplementation(t, func(t *testing.T, q *lanes.Queue, random *rand.Rand) {
		b := newUnalignedBuffer(q, generateValues(20_000, random.NormFloat64))
		if algo.InclusiveScan(q, b, b, 0.1, op.Sum[float64]{}); expected == nil {
			expected, _ = b.Read(q)
		}
		expectContents(t, q, b, expected...)
	})
}
