package docs_test

import (
	"github.com/lanes/lanes"
	"github.com/lanes/lanes/algo"
	"github.com/lanes/lanes/atom"
	"github.com/lanes/lanes/group"
	"github.com/lanes/lanes/math32"
	"github.com/lanes/lanes/op"
	"github.com/lanes/lanes/random"
	"github.com/lanes/lanes/ulp"
	"github.com/lanes/lanes/warp"
)

// These functions wrap the manual's code fragments, so that the fragments are compiled.
var _ = []any{exceeds{}, sumOfSquares, sumByKey, addUnderLock, doubleBuffer, sweepSine, fillWeights, drawStep, iterate}

type exceeds struct{ limit float32 }

func (e exceeds) Apply(x float32) bool { return x > e.limit }

func sumOfSquares(q *lanes.Queue, sum, x lanes.Buffer[float32]) {
	square := op.NewFunc(func(x float32) float32 { return x * x })
	algo.Reduce(q, sum, algo.Transform(x, square), 0, op.Sum[float32]{}) // one pass, and no buffer of squares
}

func sumByKey(t lanes.Thread, key int32, value float32) float32 {
	peers := warp.Match(t, warp.All, key)                    // the lanes with an equal key
	total := warp.Reduce(t, peers, value, op.Sum[float32]{}) // one sum for each key
	return total
}

//nolint:revive // a spin loop has no body
func addUnderLock(lock *int32, total *int, value int) {
	for !atom.CompareAndSwap(lock, 0, 1) {
	}
	*total += value
	atom.Store(lock, 0)
}

func doubleBuffer(t lanes.Thread, front, back, src []float32, i, n int, work func([]float32)) {
	next := group.Copy(t, back, src[i+n:]) // in flight while the group works on front
	work(front)
	group.Wait(t, next) // also a barrier
}

func mySine(x float32) float32 { return math32.Sin(x) }

func sweepSine(q *lanes.Queue) (ulp.Report, error) {
	report, err := ulp.Sweep(q, ulp.All[float32](), ulp.OnDevice(op.NewFunc(mySine)), ulp.Sin, ulp.MaxULP(2))
	return report, err
}

func fillWeights(q *lanes.Queue, weights lanes.Buffer[float32], seed uint64) {
	algo.Copy(q, weights, random.Normal[float32](seed, weights.Len()))
}

func drawStep(t lanes.Thread, seed uint64) (int, float32) {
	s := random.NewSource(seed, uint64(t.Index())) // one stream for each work-item
	axis, distance := s.IntN(3), s.NormFloat32()
	return axis, distance
}

// iterate applies kernel 100 times to each of inputs, in x.
func iterate(q *lanes.Queue, kernel lanes.Kernel, x lanes.Buffer[float32], inputs [][]float32) error {
	graph, err := q.Device().Capture(func(q *lanes.Queue) {
		for range 100 {
			q.Launch(lanes.Over(x.Len()), kernel)
		}
	})
	if err != nil {
		return err
	}
	defer graph.Close()
	for _, values := range inputs {
		x.Write(q, values)
		q.Replay(graph)
		if err := x.ReadInto(q, values); err != nil {
			return err
		}
	}
	return nil
}
