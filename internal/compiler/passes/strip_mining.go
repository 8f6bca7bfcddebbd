package passes

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/internal/compiler/analysis"
	"github.com/lanes/lanes/internal/compiler/ir"
)

// stridedLoop is a counted loop, or one that unrollLoopsPartially has made from it.
type stridedLoop struct {
	analysis.CountedLoop
	loop         *ir.Value
	comparison   *ir.Value // Counter < Limit
	hasFullBatch *ir.Value // in an unrolled loop, the other operand of the exit test's conjunction; otherwise nil
	stepCount    int64     // the number of additions of Step in an iteration
}

// matchStridedLoop returns the zero value unless loop is a stridedLoop. ok is set if it is one, and its counter cannot wrap.
func matchStridedLoop(loop *ir.Value) (s stridedLoop, ok bool) {
	if counted, isCounted := analysis.MatchCountedLoop(loop); isCounted {
		return stridedLoop{CountedLoop: counted, loop: loop, comparison: counted.Test.Args[0], stepCount: 1}, !mayWrap(loop, counted)
	}
	test := analysis.FindFirstEffect(loop)
	if loop.Aux&ir.Unrolled == 0 || len(loop.Continues) != 1 || !analysis.IsExitTest(test, loop) || test.Args[0].Op != ir.OpAnd || test.Blocks[0].Last().Target != test {
		return s, false
	}
	for i, comparison := range test.Args[0].Args {
		if comparison.Op != ir.OpLessS && comparison.Op != ir.OpLessU || !analysis.IsDefinedBefore(comparison.Args[1], loop) {
			continue
		}
		if index := slices.Index(loop.Params, comparison.Args[0]); index >= 0 {
			step, stepCount := matchRepeatedAddition(loop, index)
			if stepCount > 0 && step.Range.Min > 0 {
				counted := analysis.CountedLoop{Test: test, Counter: loop.Params[index], Start: loop.Args[index], Limit: comparison.Args[1], Step: step}
				return stridedLoop{counted, loop, comparison, test.Args[0].Args[1-i], stepCount}, true
			}
		}
	}
	return s, false
}

// mayWrap reports whether the counter of loop may wrap past its limit, and so make it infinite, within hours of its start.
func mayWrap(loop *ir.Value, c analysis.CountedLoop) bool {
	const maxStart, maxStep = 1 << 62, 1 << 20 // these leave 2^42 iterations
	next, isSigned := loop.Continues[0].Args[slices.Index(loop.Params, c.Counter)], c.Test.Args[0].Op == ir.OpLessS
	isFarFromWrap := c.Counter.Type == ir.I64 && c.Start.Range.Max <= maxStart && c.Step.Range.Max <= maxStep && (isSigned || c.Start.Range.Min >= 0)
	return !c.Step.Is(1) && !isFarFromWrap && (!next.NoWrap || !isSigned && c.Limit.Range.Min < 0)
}

// matchRepeatedAddition returns the invariant that each iteration adds count times to a parameter of loop, or a count of 0.
func matchRepeatedAddition(loop *ir.Value, paramIndex int) (step *ir.Value, count int64) {
	for sum := loop.Continues[0].Args[paramIndex]; sum != loop.Params[paramIndex]; count++ {
		i := slices.IndexFunc(sum.Args, func(arg *ir.Value) bool { return analysis.IsDefinedBefore(arg, loop) })
		if sum.Op != ir.OpAdd || i < 0 || step != nil && sum.Args[i] != step {
			return nil, 0
		}
		step, sum = sum.Args[i], sum.Args[1-i]
	}
	return step, count
}

// emitSpan returns the distance that the counter covers in a chunk of up to iterationCount iterations. It is positive.
func (s stridedLoop) emitSpan(r *rewriter, iterationCount int64) *ir.Value {
	factor := s.stepCount << (bits.Len64(uint64(iterationCount)|1) - 1)
	return r.OpConst(ir.OpMul, r.OpConst(ir.OpMinS, r.get(s.Step), ir.FullRange(s.Step.Type).Max/factor), factor)
}

// emitChunkLimit returns min(Limit, first+span), computed without overflow.
func (s stridedLoop) emitChunkLimit(r *rewriter, first, span *ir.Value) *ir.Value {
	minimum, largest := ir.OpMinS, ir.FullRange(span.Type).Max
	if s.comparison.Op == ir.OpLessU {
		minimum, largest = ir.OpMinU, -1
	}
	if !ir.MayOverflow(ir.OpAdd, span.Type, r.RangeOf(first), r.RangeOf(span)) && (minimum == ir.OpMinS || r.RangeOf(first).Min >= 0) {
		return r.Op(minimum, r.get(s.Limit), r.Op(ir.OpAdd, first, span))
	}
	return r.Op(minimum, r.get(s.Limit), r.Op(ir.OpAdd, r.Op(minimum, first, r.Op(ir.OpSub, r.Const(span.Type, largest), span)), span))
}

// emitCost returns the cost of the iterations from Start to limit as an I32, within a factor of 2. Step must be a constant.
func (s stridedLoop) emitCost(r *rewriter, limit *ir.Value, iterationCost int64) *ir.Value {
	maximum, start := ir.OpMaxS, r.get(s.Start)
	if s.comparison.Op == ir.OpLessU {
		maximum = ir.OpMaxU
	}
	shift := int64(bits.Len64(uint64(iterationCost/s.stepCount)) - bits.Len64(uint64(s.Step.Aux)))
	cost := r.OpConst(ir.OpShrU, r.Op(ir.OpSub, r.Op(maximum, limit, start), start), max(-shift, 0))
	if cost.Type == ir.I64 {
		cost = r.Convert(ir.OpNarrow, ir.I32, cost)
	}
	return r.OpConst(ir.OpShl, cost, max(shift, 0))
}

// emitChunks is strip mining: an inner loop runs to the limit of a chunk, and an outer loop polls and advances that limit by span.
// The rewriter's hook must call the function that emitChunks adds to replacements, in place of the exit test.
func (s stridedLoop) emitChunks(r *rewriter, firstLimit, span *ir.Value, replacements map[*ir.Value]func()) {
	old, limit, less := s.loop, r.get(s.Limit), s.comparison.Op
	ranges, limitRange := getRanges(old.Params), ir.FullRange(limit.Type)
	if known := r.RangeOf(limit); less == ir.OpLessS || known.Min >= 0 {
		limitRange = ir.Between(r.RangeOf(firstLimit).Min, known.Max)
	}
	r.bindPhis(old.Results, r.Loop(append(r.getAll(old.Args), firstLimit), append(ranges, limitRange), func(outer *ir.Value) {
		r.set(old, outer)
		chunkLimit := outer.Params[len(old.Params)]
		r.bindPhis(old.Params, r.Loop(outer.Params[:len(old.Params)], ranges, func(inner *ir.Value) {
			inner.Aux = old.Aux
			r.bindPhis(old.Params, inner.Params)
			replacements[s.Test] = func() {
				isInChunk := r.Compare(less, r.get(s.Counter), chunkLimit)
				if s.hasFullBatch != nil {
					isInChunk = r.Op(ir.OpAnd, isInChunk, r.get(s.hasFullBatch))
				}
				r.If(isInChunk, nil, func(*ir.Value) { r.Break(inner, inner.Params...) })
			}
			r.copyIteration(old)
			r.Continue(inner, r.getAll(old.Params)...)
		}))
		r.If(r.Compare(less, chunkLimit, limit), func(*ir.Value) {
			r.Effect(ir.OpPoll, ir.Void)
			r.Continue(outer, append(r.getAll(old.Params), s.emitChunkLimit(r, chunkLimit, span))...)
		}, nil)
		body := old.Blocks[0].Values
		r.copyBlock(&ir.Block{Values: body[:slices.Index(body, s.Test)]}) // the results may be among these
		r.copyBlock(s.Test.Blocks[1])
	}))
}
