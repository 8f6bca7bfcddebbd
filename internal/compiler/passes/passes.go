// Package passes holds the optimizations, lowerings and checks that all back ends share.
package passes

import (
	"iter"

	"github.com/lanes/lanes/internal/compiler/analysis"
	"github.com/lanes/lanes/internal/compiler/ir"
)

// pass is an entry of the pass table.
type pass struct {
	name string // unique. If a function has several entries, a label follows its name and a slash
	run  func(*compilation) error
	// preservesPointsTo is set if run only annotates values, so that the next pass can reuse the points-to analysis.
	preservesPointsTo bool
}

// stage is a list of passes that repeats, up to maxRounds times in all, while one of them sets compilation.needsAnotherRound.
type stage struct {
	maxRounds               int
	passes                  []pass
	isOnlyForOptimizedTiers bool
}

// pipeline is the pass table. passOrder has the constraints on its order.
var pipeline = []stage{
	// Promotion exposes trip counts, and unrolling exposes constant indices, which allow more promotion.
	// Each level of nested interfaces or unrolled loops may take one round.
	{maxRounds: 32, passes: []pass{
		{name: "promoteLocals/early", run: promoteLocals},
		{name: "forwardRecordLoads", run: forwardRecordLoads},
		{name: "eliminateDeadCode/early", run: eliminateDeadCode},
		{name: "resolveOverlapTests", run: resolveOverlapTests},
		{name: "simplifyControlFlow", run: simplifyControlFlow},
		{name: "lowerPrivateAtomics", run: lowerPrivateAtomics},
	}},
	{maxRounds: 1, passes: []pass{
		{name: "eliminateDeadCode/simplified", run: eliminateDeadCode},
		{name: "fold/simplified", run: fold},
		{name: "checkStaticAssertions", run: checkStaticAssertions},
		{name: "resolveInterfaceFields", run: resolveInterfaceFields},
		{name: "linkTables", run: linkTables},
		{name: "lowerDynamicShared", run: lowerDynamicShared},
		{name: "applyAssumptions", run: applyAssumptions},
	}},
	// Constants expose more trip counts.
	{maxRounds: 8, isOnlyForOptimizedTiers: true, passes: []pass{
		{name: "promoteLocals/specialized", run: promoteLocals},
		{name: "fold/specialized", run: fold},
		{name: "eliminateDeadCode/specialized", run: eliminateDeadCode},
		{name: "simplifyControlFlow/specialized", run: simplifyControlFlow},
	}},
	{maxRounds: 1, passes: []pass{
		{name: "markUniformBarriers", run: markUniformBarriers},
		{name: "resolveSharedQueries", run: resolveSharedQueries},
		{name: "foldIfRequested", run: foldIfRequested},
		{name: "relaxAtomics", run: relaxAtomics},
		{name: "normalizeDescendingLoops", run: normalizeDescendingLoops},
		{name: "hoistLoopAccesses/checked", run: hoistLoopAccesses},
		{name: "versionLoops", run: versionLoops},
		{name: "hoistLoopAccesses/versioned", run: hoistLoopAccesses},
		{name: "markSpinLoops", run: markSpinLoops},
		{name: "expandVariableIndices", run: expandVariableIndices},
		{name: "promoteLocals/late", run: promoteLocals},
		{name: "fold/promoted", run: fold},
		{name: "eliminateDeadCode/promoted", run: eliminateDeadCode},
		{name: "boundLoopParams", run: boundLoopParams},
		{name: "coarsenThreads", run: coarsenThreads},
		{name: "splitDisplacements", run: splitDisplacements},
		{name: "eliminateRedundantAccesses", run: eliminateRedundantAccesses},
		{name: "reduceAddressStrength", run: reduceAddressStrength},
		{name: "narrowIntegers", run: narrowIntegers},
		{name: "eliminateDeadCode/narrowed", run: eliminateDeadCode},
		{name: "lowerDivision", run: lowerDivision},
		{name: "eliminateDeadCode/lowered", run: eliminateDeadCode},
		{name: "unrollLoopsPartially", run: unrollLoopsPartially},
		{name: "foldIfRequested/unrolled", run: foldIfRequested},
		{name: "eliminateDeadCode/unrolled", run: eliminateDeadCode},
		{name: "scheduleAccesses", run: scheduleAccesses},
		{name: "vectorizeAccesses", run: vectorizeAccesses},
		{name: "hoistLoopInvariants", run: hoistLoopInvariants},
		{name: "checkPointerEscapes", run: checkPointerEscapes},
		{name: "insertFaultPolls", run: insertFaultPolls},
		{name: "expandAtomics", run: expandAtomics},
		{name: "emulateWarpOps", run: emulateWarpOps},
		{name: "predicateBarrierRegions", run: predicateBarrierRegions},
		{name: "eliminateDeadCode/final", run: eliminateDeadCode},
		{name: "checkMemoryOps", run: checkMemoryOps, preservesPointsTo: true},
		{name: "inferAddressSpaces", run: inferAddressSpaces, preservesPointsTo: true},
		{name: "computeBufferAccess", run: computeBufferAccess, preservesPointsTo: true},
		{name: "markReadOnlyLoads", run: markReadOnlyLoads, preservesPointsTo: true},
		{name: "assignFrameOffsets", run: assignFrameOffsets},
		{name: "markCooperativeKernel", run: markCooperativeKernel},
	}},
}

// compilation is a kernel with the state that its passes share.
type compilation struct {
	*ir.Kernel
	pointsTo          *analysis.PointsToAnalysis // cached by getPointsTo
	needsAnotherRound bool                       // see stage
	isFoldRequested   bool                       // see foldIfRequested
}

func (c *compilation) getPointsTo() *analysis.PointsToAnalysis {
	if c.pointsTo == nil {
		c.pointsTo = analysis.AnalyzePointsTo(c.Kernel)
	}
	return c.pointsTo
}

// Run transforms k from the front end's output to the back ends' input.
// It calls after with the name of each pass that has completed, and stops at the first error.
func Run(k *ir.Kernel, after func(pass string) error) error { return runStages(k, pipeline, after) }

func runStages(k *ir.Kernel, stages []stage, after func(pass string) error) error {
	c := &compilation{Kernel: k}
	for _, s := range stages {
		if s.isOnlyForOptimizedTiers && c.Assumptions == "" {
			continue
		}
		for range s.maxRounds {
			c.needsAnotherRound = false
			for _, p := range s.passes {
				if err := p.run(c); err != nil {
					return err
				}
				if !p.preservesPointsTo {
					c.pointsTo = nil
				}
				if err := after(p.name); err != nil {
					return err
				}
			}
			if !c.needsAnotherRound {
				break
			}
		}
	}
	return nil
}

// hasOp reports whether matches is true for the op of any value in block or its regions.
func hasOp(block *ir.Block, matches func(ir.Op) bool) bool {
	return hasValue(block, func(v *ir.Value) bool { return matches(v.Op) })
}

// hasValue reports whether matches is true for any value in block or its regions.
func hasValue(block *ir.Block, matches func(*ir.Value) bool) bool {
	for v := range block.All() {
		if matches(v) {
			return true
		}
	}
	return false
}

func isLoop(op ir.Op) bool { return op == ir.OpLoop }

func countValues(block *ir.Block) (count int) {
	for range block.All() {
		count++
	}
	return count
}

const divisionSize = 24 // instructions

// estimateInstructionCount is countValues, with the expansion of float divisions and square roots by a vendor's compiler.
func estimateInstructionCount(block *ir.Block) (count int) {
	for v := range block.All() {
		if count++; v.Op == ir.OpFDiv || v.Op == ir.OpSqrt {
			count += divisionSize
		}
	}
	return count
}

// allBlocks yields body and the blocks of its regions, each before those nested in it. The caller may edit the yielded block.
func allBlocks(body *ir.Block) iter.Seq[*ir.Block] {
	return func(yield func(*ir.Block) bool) {
		if !yield(body) {
			return
		}
		for v := range body.All() {
			for _, inner := range v.Blocks {
				if !yield(inner) {
					return
				}
			}
		}
	}
}
