package passes

import (
	"slices"

	"github.com/lanes/lanes/internal/compiler/analysis"
	"github.com/lanes/lanes/internal/compiler/ir"
)

const maxShortLoopIterations = 1 << 16 // a loop within this bound need not yield

// markSpinLoops inserts an OpPoll with ir.SpinHint at the start of each loop that may busy-wait for another work-item.
// In a race-free kernel, such a loop uses the result of an atomic and has no fixed trip count.
func markSpinLoops(c *compilation) error {
	if !c.Yields || !hasOp(c.Body, ir.Op.IsAtomic) {
		return nil
	}
	isUsedAtomic, loopStarts := findUsedAtomics(c.Body), map[*ir.Value]bool{}
	isUsedSyncAtomic := func(v *ir.Value) bool {
		return isUsedAtomic[v] && (v.Aux == ir.SequentiallyConsistent || v.Aux == ir.Unordered)
	}
	for loop := range c.Body.All() {
		if loop.Op != ir.OpLoop || analysis.MaxIterations(loop) <= maxShortLoopIterations {
			continue
		}
		body := slices.Collect(loop.Blocks[0].All())
		if slices.ContainsFunc(body, func(v *ir.Value) bool { return isUsedAtomic[v] }) && !hasFixedTripCount(loop, body) {
			loopStarts[body[0]] = true
			c.SpinsOnSyncAtomic = c.SpinsOnSyncAtomic || slices.ContainsFunc(body, isUsedSyncAtomic)
		}
	}
	if c.Spins = len(loopStarts) > 0; !c.Spins {
		return nil
	}
	r := rewriter{hook: func(r *rewriter, old *ir.Value) bool {
		if loopStarts[old] {
			r.Effect(ir.OpPoll, ir.Void).Aux = ir.SpinHint
		}
		return false
	}}
	r.rebuild(c.Kernel)
	return nil
}

// findUsedAtomics returns the set of atomics in body whose result is used.
func findUsedAtomics(body *ir.Block) map[*ir.Value]bool {
	isUsed := map[*ir.Value]bool{}
	for v := range body.All() {
		for _, arg := range v.Args {
			if arg.Op.IsAtomic() {
				isUsed[arg] = true
			}
		}
	}
	return isUsed
}

// hasFixedTripCount reports whether loop is a counted loop whose test is its only exit. body lists all values in loop.
func hasFixedTripCount(loop *ir.Value, body []*ir.Value) bool {
	_, isCounted := analysis.MatchCountedLoop(loop)
	exitsEarly := func(v *ir.Value) bool { return v.Op == ir.OpExit || v.Op.IsJump() && v.Target.ID < loop.ID }
	return isCounted && len(loop.Breaks) == 1 && !slices.ContainsFunc(body, exitsEarly)
}
