package passes

import (
	"slices"

	"github.com/lanes/lanes/internal/compiler/analysis"
	"github.com/lanes/lanes/internal/compiler/ir"
)

// A cost is a number of instructions. On a fully occupied GPU, a thread runs about 2^20 of them in 10 ms.
const (
	pollInterval    = 1 << 17
	maxUnpolledCost = 1 << 19 // of a loop nest without a poll
	// maxUnmeteredCost is the most that an inner loop may cost if the enclosing loop assumes its worst case.
	maxUnmeteredCost = pollInterval / 32

	globalAccessCost, tableAccessCost = 64, 16
)

// loopCost is the cost model's result for a loop.
type loopCost struct {
	iteration      int64 // the cost of an iteration, in which each metered loop runs once
	needsPoll      bool
	isMetered      bool // if a loop that encloses it has a budget, this loop subtracts its own cost from that
	hasMeteredLoop bool
}

type pollInserter struct {
	rewriter
	costs map[*ir.Value]loopCost // by old loop
	// keepsBoundedLoops is set for OpenCL on a CPU, whose compiler cannot vectorize work-items across a loop that polls.
	keepsBoundedLoops bool

	budget       *ir.Value            // a local with the cost that remains until the next poll; nil outside the loops that use it
	replacements map[*ir.Value]func() // by old exit test
}

// insertFaultPolls makes each loop nest that may run long poll the launch's status, about once in each pollInterval. A launch
// thus stops if it is canceled, or if a work-item faults and those that depend on it loop forever on undefined values.
//
// A counted loop is strip-mined, so that its iterations gain no instruction. Any other loop subtracts the cost of each iteration
// from a budget, which its inner loops share. The back end of a SIMD target inserts its own interrupt checks.
func insertFaultPolls(c *compilation) error {
	if c.IsSIMD || !hasOp(c.Body, isLoop) {
		return nil
	}
	p := &pollInserter{costs: map[*ir.Value]loopCost{}, keepsBoundedLoops: c.Prefer64BitAddressing, replacements: map[*ir.Value]func(){}}
	p.estimateBlock(c.Body)
	if !hasValue(c.Body, func(v *ir.Value) bool { return p.costs[v].needsPoll }) {
		return nil
	}
	p.hook = p.rewriteValue
	p.rebuild(c.Kernel)
	if err := promoteLocals(c); err != nil {
		return err
	}
	if err := eliminateDeadCode(c); err != nil {
		return err
	}
	return fold(c)
}

// estimateBlock fills in p.costs for the loops in block. It returns the cost of block if each metered loop runs once,
// and a bound on its cost between two polls.
func (p *pollInserter) estimateBlock(block *ir.Block) (fixed, worst int64) {
	for _, v := range block.Values {
		var innerFixed, innerWorst int64
		for _, inner := range v.Blocks {
			armFixed, armWorst := p.estimateBlock(inner)
			innerFixed, innerWorst = max(innerFixed, armFixed), max(innerWorst, armWorst)
		}
		if v.Op == ir.OpLoop {
			total := innerWorst * p.boundIterations(v)
			cost := loopCost{iteration: innerFixed, needsPoll: total > maxUnpolledCost, isMetered: total > maxUnmeteredCost}
			cost.hasMeteredLoop = hasValue(v.Blocks[0], func(inner *ir.Value) bool { return p.costs[inner].isMetered })
			if p.costs[v], innerWorst = cost, total; cost.needsPoll {
				innerWorst = pollInterval
			} else if !cost.isMetered {
				innerFixed = total
			}
		}
		fixed, worst = fixed+estimateCost(v)+innerFixed, worst+estimateCost(v)+innerWorst
	}
	return fixed, worst
}

// estimateCost returns the cost of v, without that of its blocks.
func estimateCost(v *ir.Value) int64 {
	switch {
	case v.Op.IsAccess() && v.Args[0].Root().Op == ir.OpTable:
		return tableAccessCost
	case v.Op == ir.OpAsyncCopy, v.Op.IsAccess() && v.Args[0].Root().Op != ir.OpAllocShared:
		return globalAccessCost
	case v.Op.IsDivision(), v.Op == ir.OpFDiv, v.Op == ir.OpSqrt:
		return divisionSize
	}
	return 1
}

// boundIterations returns a positive bound on the number of consecutive iterations of loop that have no poll.
func (p *pollInserter) boundIterations(loop *ir.Value) int64 {
	body := loop.Blocks[0]
	if len(loop.Continues) == 1 && loop.Continues[0] == body.Last() && slices.ContainsFunc(body.Values, func(v *ir.Value) bool { return v.Op == ir.OpPoll }) {
		return 1
	}
	bound := max(analysis.MaxIterations(loop), 1)
	switch strided, _ := matchStridedLoop(loop); {
	case analysis.RepeatsAtMostOnce(loop), p.keepsBoundedLoops && (loop.Aux&(ir.BoundedByLength|ir.Remainder) != 0 || strided.hasLaunchInvariantBounds()):
		return 1
	case loop.Aux&ir.Remainder != 0: // a larger factor errs by less than the margin of pollInterval
		return min(bound, defaultUnrollFactor)
	case analysis.IsBinarySearch(loop):
		return min(bound, ir.I32.Bits())
	}
	return bound
}

// rewriteValue is the rewriter's hook.
func (p *pollInserter) rewriteValue(_ *rewriter, old *ir.Value) bool {
	if replace := p.replacements[old]; replace != nil {
		replace()
		return true
	}
	cost := p.costs[old]
	if !cost.needsPoll && (!cost.isMetered || p.budget == nil) {
		return false
	}
	strided, isStrided := matchStridedLoop(old)
	if !isStrided || cost.hasMeteredLoop || !p.canStripMine(strided) {
		p.emitBudgetedLoop(old, cost)
		return true
	}
	limit, span := p.get(strided.Limit), strided.emitSpan(&p.rewriter, pollInterval/cost.iteration)
	if cost.needsPoll {
		limit = strided.emitChunkLimit(&p.rewriter, p.get(strided.Start), span)
	}
	if p.budget != nil { // for the first chunk only, since a poll precedes each other
		p.chargeBudget(strided.emitCost(&p.rewriter, limit, cost.iteration))
	}
	if cost.needsPoll {
		strided.emitChunks(&p.rewriter, limit, span, p.replacements)
	}
	return cost.needsPoll
}

// canStripMine reports whether work-items that synchronize in s would end their chunks together,
// and whether its cost is known before it starts, if a budget needs that.
func (p *pollInserter) canStripMine(s stridedLoop) bool {
	if hasOp(s.loop.Blocks[0], ir.Op.IsConvergent) && (p.Kernel.Lockstep || !s.Step.IsConst()) {
		return false
	}
	return p.budget == nil || s.Step.IsConst() && len(s.loop.Breaks) == 1 && !analysis.JumpsOutOf(s.loop)
}

// emitBudgetedLoop copies old, with a charge to the budget before its continue. If old needs a poll, it has one for when the
// budget runs out, and is then unrolled if it is small, to amortize that test. A loop that may spin on an atomic is not.
func (p *pollInserter) emitBudgetedLoop(old *ir.Value, cost loopCost) {
	refill := func() { p.Store(ir.I32, p.budget, p.Const(ir.I32, pollInterval)) }
	if p.budget == nil {
		p.budget = p.AllocPrivate(ir.I32.Size())
		refill()
		defer func() { p.budget = nil }()
	}
	factor := int64(1)
	if cost.needsPoll && old.Aux&(ir.Unrolled|ir.Remainder) == 0 && len(findUsedAtomics(old.Blocks[0])) == 0 {
		factor = chooseUnrollFactor(old, 0, true)
	}
	p.bindPhis(old.Results, p.Loop(p.getAll(old.Args), getRanges(old.Params), func(loop *ir.Value) {
		loop.Aux = old.Aux
		p.set(old, loop)
		p.bindPhis(old.Params, loop.Params)
		for range factor {
			if p.copyIteration(old); p.IsUnreachable() {
				return
			}
		}
		if remaining := p.chargeBudget(p.Const(ir.I32, factor*cost.iteration)); cost.needsPoll {
			p.If(p.Compare(ir.OpLessS, remaining, p.Const(ir.I32, 0)), func(*ir.Value) {
				p.Effect(ir.OpPoll, ir.Void)
				refill()
			}, nil)
		}
		p.Continue(loop, p.getAll(old.Params)...)
	}))
}

// chargeBudget subtracts the I32 cost from the budget, and returns the difference.
func (p *pollInserter) chargeBudget(cost *ir.Value) *ir.Value {
	remaining := p.Op(ir.OpSub, p.Load(ir.I32, p.budget), cost)
	p.Store(ir.I32, p.budget, remaining)
	return remaining
}

// hasLaunchInvariantBounds reports whether s has bounds, which depend only on leaves, so that a fault cannot change them.
func (s stridedLoop) hasLaunchInvariantBounds() bool {
	return s.loop != nil && dependsOnlyOnLeaves(s.Start, maxEvalDepth) && dependsOnlyOnLeaves(s.Limit, maxEvalDepth) && dependsOnlyOnLeaves(s.Step, maxEvalDepth)
}

func dependsOnlyOnLeaves(v *ir.Value, depth int) bool {
	return v.Op.IsLeaf() || v.Op.IsPure() && depth > 0 && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !dependsOnlyOnLeaves(arg, depth-1) })
}
