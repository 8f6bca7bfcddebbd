package analysis

import (
	"math"
	"slices"

	"github.com/lanes/lanes/internal/compiler/ir"
)

// CountedLoop describes a loop of the form "for Counter := Start; Counter < Limit; Counter += Step",
// in which Limit and Step are loop-invariant and Step is positive. The loop may have other exits.
type CountedLoop struct {
	Test                        *ir.Value // the OpIf that starts each iteration, and breaks out of the loop
	Counter, Start, Limit, Step *ir.Value
}

// MatchCountedLoop returns the induction variable and the bounds of loop, and whether loop is a counted loop.
func MatchCountedLoop(loop *ir.Value) (c CountedLoop, ok bool) {
	c.Test = FindFirstEffect(loop)
	condition := findLoopCondition(loop)
	if condition == nil {
		return c, false
	}
	i := slices.Index(loop.Params, condition.Args[0])
	if i < 0 {
		return c, false
	}
	next := loop.Continues[0].Args[i]
	if next.Op != ir.OpAdd || !slices.Contains(next.Args, loop.Params[i]) {
		return c, false
	}
	c.Counter, c.Start, c.Limit, c.Step = loop.Params[i], loop.Args[i], condition.Args[1], next.Args[1-slices.Index(next.Args, loop.Params[i])]
	return c, IsDefinedBefore(c.Limit, loop) && IsDefinedBefore(c.Step, loop) && c.Step.Range.Min > 0
}

// findLoopCondition returns the comparison x < y that each iteration of loop first tests, and without which it ends.
// It returns nil if there is none, or unless loop has one continue.
func findLoopCondition(loop *ir.Value) *ir.Value {
	test := FindFirstEffect(loop)
	if len(loop.Continues) != 1 || !IsExitTest(test, loop) || test.Blocks[0].Last().Target != test || test.Args[0].Op != ir.OpLessS && test.Args[0].Op != ir.OpLessU {
		return nil
	}
	return test.Args[0]
}

// FindFirstEffect returns the first value in the body of loop that is neither pure nor an allocation.
func FindFirstEffect(loop *ir.Value) *ir.Value {
	body := loop.Blocks[0].Values
	return body[slices.IndexFunc(body, func(v *ir.Value) bool { return !v.Op.IsPure() && v.Op != ir.OpAllocPrivate })]
}

// IsExitTest reports whether v is a branch that either breaks out of loop or does nothing.
func IsExitTest(v, loop *ir.Value) bool {
	breaksOutOf := func(arm int, region *ir.Value) bool {
		first := v.Blocks[arm].Values[0]
		return first.Op == ir.OpBreak && first.Target == region
	}
	return v.Op == ir.OpIf && len(v.Results) == 0 && (breaksOutOf(0, v) && breaksOutOf(1, loop) || breaksOutOf(0, loop) && breaksOutOf(1, v))
}

// IsDefinedBefore reports whether v, which is in scope in region, is defined outside it. IDs must be in program order, as after a rebuild.
func IsDefinedBefore(v, region *ir.Value) bool { return v.Op.IsLeaf() || v.ID < region.ID }

// JumpsOutOf reports whether v is a region that contains a jump to a region that encloses it.
func JumpsOutOf(v *ir.Value) bool {
	for _, block := range v.Blocks {
		for inner := range block.All() {
			if inner.Op.IsJump() && inner.Target.ID < v.ID {
				return true
			}
		}
	}
	return false
}

// MaxIterations returns an upper bound on how often loop repeats, from the range of an induction variable with a constant step.
// It returns math.MaxInt32 if loop has no such variable.
func MaxIterations(loop *ir.Value) int64 {
	if len(loop.Continues) == 0 {
		return 0
	}
	bound := int64(math.MaxInt32)
	for i, param := range loop.Params {
		next := loop.Continues[0].Args[i]
		if len(loop.Continues) > 1 || next.Op != ir.OpAdd || next.Args[0] != param || !next.Args[1].IsConst() {
			continue
		}
		step, width := next.Args[1].Aux, uint64(param.Range.Max-param.Range.Min)
		if width < 1<<31 && step > -1<<31 && step < 1<<31 {
			bound = min(bound, int64(width)/max(step, -step))
		}
	}
	return bound
}

// RepeatsAtMostOnce reports whether the arguments of the continue of loop fail its exit test. Folding leaves such loops.
func RepeatsAtMostOnce(loop *ir.Value) bool {
	condition := findLoopCondition(loop)
	if condition == nil {
		return false
	}
	getNext := func(v *ir.Value) *ir.Value {
		if i := slices.Index(loop.Params, v); i >= 0 {
			return loop.Continues[0].Args[i]
		}
		return v
	}
	x, y := getNext(condition.Args[0]), getNext(condition.Args[1])
	if x == y && x != condition.Args[0] && y != condition.Args[1] {
		return true
	}
	return ir.InferValueRange(condition.Op, ir.Bool, x.Type, 0, x.Range, y.Range, ir.ValueRange{}).Max == 0
}

// IsBinarySearch reports whether loop runs while low < high, for two non-negative parameters,
// and each iteration either sets high to their midpoint or sets low to the value after it.
func IsBinarySearch(loop *ir.Value) bool {
	condition := findLoopCondition(loop)
	if condition == nil {
		return false
	}
	low, high := condition.Args[0], condition.Args[1]
	lowIndex, highIndex := slices.Index(loop.Params, low), slices.Index(loop.Params, high)
	startsNonNegative := func(i int) bool { return max(loop.Params[i].Range.Min, loop.Args[i].Range.Min) >= 0 }
	if lowIndex < 0 || highIndex < 0 || !startsNonNegative(lowIndex) || condition.Op == ir.OpLessU && !startsNonNegative(highIndex) {
		return false
	}
	nextLow, nextHigh := loop.Continues[0].Args[lowIndex], loop.Continues[0].Args[highIndex]
	if nextLow.Op != ir.OpSelect || nextHigh.Op != ir.OpSelect || nextLow.Args[0] != nextHigh.Args[0] {
		return false
	}
	for lower := 1; lower <= 2; lower++ { // the arm that keeps the lower half
		middle, successor := nextHigh.Args[lower], nextLow.Args[3-lower]
		if nextLow.Args[lower] == low && nextHigh.Args[3-lower] == high && isMidpoint(middle, low, high) &&
			successor.Op == ir.OpAdd && successor.Args[0] == middle && successor.Args[1].Is(1) {
			return true
		}
	}
	return false
}

// isMidpoint reports whether v is (low+high)>>1 or low+(high-low)>>1, given 0 <= low < high.
func isMidpoint(v, low, high *ir.Value) bool {
	isHalf := func(half *ir.Value, op ir.Op, x, y *ir.Value) bool {
		if half.Op != ir.OpShrU && half.Op != ir.OpShrS || !half.Args[1].Is(1) || half.Args[0].Op != op {
			return false
		}
		whole := half.Args[0]
		return whole.Args[0] == x && whole.Args[1] == y && (half.Op == ir.OpShrU || op == ir.OpSub || whole.NoWrap)
	}
	return isHalf(v, ir.OpAdd, low, high) || isHalf(v, ir.OpAdd, high, low) || v.Op == ir.OpAdd && v.Args[0] == low && isHalf(v.Args[1], ir.OpSub, high, low)
}
