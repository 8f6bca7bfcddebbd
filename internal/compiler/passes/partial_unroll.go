package passes

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/internal/compiler/analysis"
	"github.com/lanes/lanes/internal/compiler/ir"
)

const (
	defaultUnrollFactor = 4

	// Limits on the number of values in the body. A loop that accesses no memory but tables may be larger,
	// since its iterations overlap little and so add little register pressure.
	maxMemoryLoopSize, maxComputeLoopSize = 40, 200
	// Limits on the unrolled body if Schedule.UnrollFactor is set: for each requested copy, and in all. They bound the driver's compile time.
	scheduledSizePerCopy, maxScheduledUnrolledSize = 64, 800
)

// unrollLoopsPartially unrolls counted loops with small bodies, so that loads of consecutive iterations overlap.
// The original loop runs the remaining iterations.
func unrollLoopsPartially(c *compilation) error {
	if !hasOp(c.Body, isLoop) {
		return nil
	}
	divergence, isOmitted := analysis.AnalyzeDivergence(c.Kernel), map[*ir.Value]bool{}
	c.getPointsTo() // of the old body
	r := rewriter{hook: func(r *rewriter, old *ir.Value) bool {
		if old.Op != ir.OpLoop {
			return isOmitted[old]
		}
		counted, ok := analysis.MatchCountedLoop(old)
		factor := chooseUnrollFactor(old, c.Schedule.UnrollFactor, divergence.Split[old.ID] || c.Lockstep)
		if !ok || factor == 1 {
			return false
		}
		c.isFoldRequested = true // for the alignment of the new counter
		r.bindPhis(old.Results, r.Block(func(outer *ir.Value) {
			isOmitted[counted.Test] = true
			remainderArgs := r.emitUnrolledLoop(old, counted, factor, findLeadingLoads(c, old, counted), isOmitted, outer)
			if isOmitted[counted.Test] = false; !r.IsUnreachable() {
				if !mayWrap(old, counted) || c.Prefer64BitAddressing { // see pollInserter.keepsBoundedLoops
					old.Aux |= ir.Remainder
				}
				r.copyLoopAndBreak(old, remainderArgs, outer)
			}
		}))
		return true
	}}
	r.rebuild(c.Kernel)
	return nil
}

// chooseUnrollFactor returns a power of two, which is 1 unless loop is innermost and small. requested is Schedule.UnrollFactor.
// A divergent loop must have no convergent op,
// since its work-items could reach different copies of that op.
func chooseUnrollFactor(loop *ir.Value, requested int, isDivergent bool) int64 {
	size, maxSize := 0, maxComputeLoopSize
	for v := range loop.Blocks[0].All() {
		if size++; v.Op == ir.OpLoop || v.Op == ir.OpAllocShared || v.Op == ir.OpAllocPrivate || v.Op == ir.OpPoll || isDivergent && v.Op.IsConvergent() {
			return 1
		}
		if v.Op.IsConvergent() || v.Op == ir.OpAsyncCopy || v.Op.IsAccess() && v.Args[0].Root().Op != ir.OpTable {
			maxSize = maxMemoryLoopSize
		}
	}
	switch {
	case loop.Aux == ir.SlowPath:
	case requested > 0:
		return 1 << (bits.Len(uint(max(min(requested, min(requested*scheduledSizePerCopy, maxScheduledUnrolledSize)/estimateInstructionCount(loop.Blocks[0])), 1))) - 1)
	case size <= maxSize:
		return defaultUnrollFactor
	}
	return 1
}

// emitUnrolledLoop emits the unrolled copy of loop, and returns the initial parameters of the remainder loop.
// A break out of loop becomes a break out of outer. The values in leading are emitted first, for all copies of the body.
func (r *rewriter) emitUnrolledLoop(loop *ir.Value, counted analysis.CountedLoop, factor int64, leading []*ir.Value, isOmitted map[*ir.Value]bool, outer *ir.Value) []*ir.Value {
	defer delete(r.iterationBlocks, loop)
	return r.Loop(r.getAll(loop.Args), getRanges(loop.Params), func(unrolled *ir.Value) {
		unrolled.Aux = loop.Aux | ir.Unrolled
		r.bindPhis(loop.Params, unrolled.Params)
		r.If(r.emitUnrolledTest(counted, factor), nil, func(*ir.Value) { r.Break(unrolled, unrolled.Params...) })
		r.set(loop, outer)
		first, copies := r.get(counted.Counter), make([][]*ir.Value, factor)
		for i := range copies {
			r.set(counted.Counter, r.Op(ir.OpAdd, first, r.OpConst(ir.OpMul, r.get(counted.Step), int64(i))))
			r.copyBlock(&ir.Block{Values: leading})
			copies[i] = r.getAll(leading)
		}
		r.set(counted.Counter, first)
		for _, copied := range copies {
			for i, v := range leading {
				r.set(v, copied[i])
				isOmitted[v] = v.Op == ir.OpLoad
			}
			r.copyIteration(loop)
		}
		for _, v := range leading {
			delete(isOmitted, v)
		}
		if !r.IsUnreachable() {
			r.Continue(unrolled, r.getAll(loop.Params)...)
		}
	})
}

// findLeadingLoads returns the loads that can start before the checks of earlier iterations, with the values that compute
// their addresses: the indices of a gather, for example. They precede each check in loop, and depend on nothing but its counter.
// No check may test a parameter, because the ranges that make those loads safe could follow from it.
func findLeadingLoads(c *compilation, loop *ir.Value, counted analysis.CountedLoop) (leading []*ir.Value) {
	body := loop.Blocks[0].Values
	firstCheck := slices.IndexFunc(body, func(v *ir.Value) bool { return v.Op == ir.OpCheck || containsOp(v, ir.OpCheck) })
	if firstCheck < 0 || len(loop.Breaks) > 1 || analysis.JumpsOutOf(loop) || containsOp(loop, ir.OpExit) || hasValue(loop.Blocks[0], synchronizes) {
		return nil
	}
	usesParam := map[*ir.Value]bool{}
	for v := range loop.Blocks[0].All() {
		usesParam[v] = v.Op != ir.OpLoad && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool {
			return usesParam[arg] || arg.Op == ir.OpResult && !analysis.IsDefinedBefore(arg, loop)
		})
		if v.Op == ir.OpCheck && usesParam[v] {
			return nil
		}
	}
	written := c.getPointsTo().FindWrittenObjects(loop.Blocks[0])
	isUnavailable := func(v *ir.Value) bool {
		return v != counted.Counter && !analysis.IsDefinedBefore(v, loop) && (v.Op == ir.OpLoad || !slices.Contains(leading, v))
	}
	for _, v := range body[:firstCheck] {
		if (v.Op.IsPure() || v.Op == ir.OpLoad && !c.getPointsTo().MayPointInto(v.Args[0], written)) && !slices.ContainsFunc(v.Args, isUnavailable) {
			leading = append(leading, v)
		}
	}
	return leading
}

// emitUnrolledTest returns whether at least factor iterations remain, computed without overflow.
func (r *rewriter) emitUnrolledTest(counted analysis.CountedLoop, factor int64) *ir.Value {
	counter, limit, less := r.get(counted.Counter), r.get(counted.Limit), counted.Test.Args[0].Op
	if limit.IsConst() && counted.Step.IsConst() && counted.Step.Aux <= limit.Aux/factor {
		return r.Compare(less, counter, r.OpConst(ir.OpSub, limit, (factor-1)*counted.Step.Aux))
	}
	isTooShort := r.Compare(ir.OpLessU, r.OpConst(ir.OpDivU, r.Op(ir.OpSub, limit, counter), factor), r.get(counted.Step))
	return r.Op(ir.OpAnd, r.Compare(less, counter, limit), r.Not(isTooShort))
}
