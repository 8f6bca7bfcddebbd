package passes

import (
	"slices"

	"github.com/lanes/lanes/internal/compiler/analysis"
	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/compiler/ir"
)

// predicateBarrierRegions is predication, for targets on which all work-items of a group must reach each convergent op,
// including those that have branched around it, returned or faulted.
//
// Each work-item has a state: active, exited, or inactive until a resume point. A region that contains a convergent op is
// linearized, so that all work-items traverse all of it, and each segment (the code between two convergent ops or linearized
// regions) runs only for the active ones. A loop repeats while any work-item remains in it. Other regions are unchanged.
// Values that cross segments are demoted to locals, which are promoted again at the end.
func predicateBarrierRegions(c *compilation) error {
	if !c.Lockstep || !hasOp(c.Body, ir.Op.IsConvergent) {
		return nil
	}
	body, n := c.Body, c.NumValues()
	p := &predicator{isConvergent: make([]bool, n), rematerializationDepth: make([]int, n), spillSlots: make([]*ir.Value, n), availableIn: make([]int, n)}
	p.copies, p.hook = make([]*ir.Value, n), p.rewriteExit
	p.markConvergent(body)
	ir.Build(c.Kernel, func(b *ir.Builder) {
		p.Builder = b
		p.state, p.voteCount = b.AllocPrivate(4), b.AllocPrivate(4)
		b.Store(ir.I32, p.state, b.Select(b.Effect(ir.OpFailed, ir.Bool), p.constI32(stateExited), p.constI32(stateActive)))
		b.Store(ir.I32, p.voteCount, p.constI32(0))
		p.linearize(body, nil)
	})
	if err := promoteLocals(c); err != nil {
		return err
	}
	return fold(c)
}

// The states of a work-item. An inactive one has a state from resumeAfter or resumeInside.
const (
	stateActive = iota
	stateExited
)

// resumeAfter returns the state of a work-item that is inactive until the end of region.
func resumeAfter(region *ir.Value) int64 { return int64(2*region.ID + 2) }

// resumeInside returns the state of a work-item that is inactive until the next iteration of the loop region,
// or the second arm of the branch region.
func resumeInside(region *ir.Value) int64 { return resumeAfter(region) + 1 }

type predicator struct {
	rewriter
	state, voteCount *ir.Value // locals
	guard            *ir.Value // the OpIf around the current segment
	segmentNumber    int       // of the current segment

	// By old ID:

	isConvergent           []bool      // the value is a convergent op, or a region that contains one
	spillSlots             []*ir.Value // the local to which the value is demoted, or nil
	rematerializationDepth []int       // if not 0, each segment rematerializes the value, by an expression of this depth
	availableIn            []int       // the last segment in which the value is available
}

const maxRematerializationDepth = 12

func (p *predicator) constI32(x int64) *ir.Value { return p.Const(ir.I32, x) }

func (p *predicator) isInState(state int64) *ir.Value {
	return p.Compare(ir.OpEq, p.Load(ir.I32, p.state), p.constI32(state))
}

func (p *predicator) markConvergent(block *ir.Block) (found bool) {
	for _, v := range block.Values {
		p.isConvergent[v.ID] = v.Op.IsConvergent()
		for _, inner := range v.Blocks {
			p.isConvergent[v.ID] = p.markConvergent(inner) || p.isConvergent[v.ID]
		}
		found = found || p.isConvergent[v.ID]
	}
	return found
}

// linearize emits block so that all work-items traverse it. afterFirst, if not nil, is called after the first segment,
// with the convergent value that follows that segment.
func (p *predicator) linearize(block *ir.Block, afterFirst func(next *ir.Value)) {
	var segment []*ir.Value
	for _, v := range block.Values {
		switch {
		case isAllocation(v.Op):
			p.Pos = v.Pos
			p.copyValue(v)
		case !p.isConvergent[v.ID]:
			segment = append(segment, v)
		default:
			argumentSlots := p.emitSegmentBefore(segment, v)
			if segment = nil; afterFirst != nil {
				afterFirst(v)
				afterFirst = nil
			}
			p.Pos = v.Pos
			p.emitConvergent(v, argumentSlots)
		}
	}
	p.emitSegment(segment, nil, nil)
}

// emitSegmentBefore emits segment, which precedes the convergent value v, and returns the locals that then hold the arguments of v.
func (p *predicator) emitSegmentBefore(segment []*ir.Value, v *ir.Value) (argumentSlots []*ir.Value) {
	for _, result := range slices.Concat(v.Params, v.Results) {
		p.spillSlots[result.ID] = p.AllocPrivate(result.Type.Size())
	}
	for i, arg := range v.Args {
		if argumentSlots = append(argumentSlots, p.AllocPrivate(arg.Type.Size())); v.Op == ir.OpLoop {
			argumentSlots[i] = p.spillSlots[v.Params[i].ID]
		}
	}
	p.emitSegment(segment, v.Args, func() {
		if v.Op == ir.OpIf {
			p.If(p.get(v.Args[0]), nil, func(*ir.Value) { p.deactivate(resumeInside(v)) })
			return
		}
		for i, arg := range v.Args {
			p.Store(arg.Type, argumentSlots[i], p.get(arg))
		}
	})
	return argumentSlots
}

// emitSegment emits values for the active work-items, and then calls finish, if not nil, which may use the values in needed.
func (p *predicator) emitSegment(values, needed []*ir.Value, finish func()) {
	p.segmentNumber++
	p.If(p.isInState(stateActive), func(guard *ir.Value) {
		p.guard = guard
		for v := range (&ir.Block{Values: values}).All() {
			p.restoreValues(v.Args)
		}
		p.restoreValues(needed)
		for _, v := range values {
			p.copyBlock(&ir.Block{Values: []*ir.Value{v}})
			p.saveValue(v)
			for _, result := range v.Results {
				p.saveValue(result)
			}
		}
		if finish != nil && !p.IsUnreachable() {
			finish()
		}
	}, nil)
}

// saveValue makes v available to later segments. Addresses and shallow expressions of leaves are rematerialized; other values are spilled.
func (p *predicator) saveValue(v *ir.Value) {
	if v.Type == ir.Void {
		return
	}
	depth := 1
	for _, arg := range v.Args {
		if p.spillSlots[arg.ID] != nil && v.Type != ir.Ptr {
			depth = maxRematerializationDepth
		}
		depth = max(depth, p.rematerializationDepth[arg.ID]+1)
	}
	if p.availableIn[v.ID] = p.segmentNumber; v.Op.IsPure() && depth < maxRematerializationDepth {
		p.rematerializationDepth[v.ID] = depth
	} else if p.spillSlots[v.ID] = p.AllocPrivate(v.Type.Size()); !p.IsUnreachable() {
		p.Store(v.Type, p.spillSlots[v.ID], p.get(v))
	}
}

// restoreValues reloads or rematerializes those of values that an earlier segment defined.
func (p *predicator) restoreValues(values []*ir.Value) {
	for _, v := range values {
		switch {
		case v.Op.IsLeaf() || p.availableIn[v.ID] == p.segmentNumber:
			continue
		case p.spillSlots[v.ID] != nil:
			p.set(v, p.Load(v.Type, p.spillSlots[v.ID]))
		case p.rematerializationDepth[v.ID] > 0:
			p.restoreValues(v.Args)
			p.copyValue(v)
		}
		p.availableIn[v.ID] = p.segmentNumber
	}
}

func (p *predicator) deactivate(state int64) {
	p.Store(ir.I32, p.state, p.constI32(state))
	p.Break(p.guard)
}

func (p *predicator) reactivate(state int64) {
	p.Store(ir.I32, p.state, p.Select(p.isInState(state), p.constI32(stateActive), p.Load(ir.I32, p.state)))
}

// rewriteExit is the rewriter's hook. It turns each exit from a segment into a change of state.
func (p *predicator) rewriteExit(_ *rewriter, old *ir.Value) bool {
	switch target := old.Target; {
	case old.Op == ir.OpExit:
		p.deactivate(stateExited)
	case old.Op == ir.OpPoll:
		p.If(p.Effect(ir.OpFailed, ir.Bool), func(*ir.Value) { p.deactivate(stateExited) }, nil)
	case old.Op == ir.OpCheck:
		p.If(p.get(old.Args[0]), nil, func(*ir.Value) {
			p.Effect(ir.OpFault, ir.Void, p.getAll(old.Args[1:])...).Fault = old.Fault
			p.deactivate(stateExited)
		})
	case old.Op.IsJump() && p.isConvergent[target.ID]:
		phis, state := target.Results, resumeAfter(target)
		if old.Op == ir.OpContinue {
			phis, state = target.Params, resumeInside(target)
		}
		for i, v := range phis {
			if slot := p.spillSlots[v.ID]; slot != nil {
				p.Store(v.Type, slot, p.get(old.Args[i]))
			}
		}
		p.deactivate(state)
	default:
		return false
	}
	return true
}

// emitConvergent emits v, which is a convergent op or a region that contains one.
func (p *predicator) emitConvergent(v *ir.Value, argumentSlots []*ir.Value) {
	switch v.Op {
	case ir.OpLoop:
		p.emitLoop(v)
	case ir.OpIf, ir.OpBlock:
		for i, block := range v.Blocks {
			if i > 0 {
				p.reactivate(resumeInside(v))
			}
			p.linearize(block, nil)
		}
	default:
		args := make([]*ir.Value, len(v.Args))
		for i, arg := range v.Args {
			args[i] = p.Load(arg.Type, argumentSlots[i])
		}
		p.set(v, p.Effect(v.Op, v.Type, args...))
		return
	}
	p.reactivate(resumeAfter(v))
}

const maxIterationsWithoutVote = 4096 // exited work-items idle through all iterations of a loop without a vote

// needsNoVote reports whether counted has a constant, small trip count, and bounds that cannot overflow.
func needsNoVote(counted analysis.CountedLoop) bool {
	start, limit, step := counted.Start, counted.Limit, counted.Step
	return start.IsConst() && limit.IsConst() && step.IsConst() &&
		start.Aux >= 0 && start.Aux < limit.Aux && max(limit.Aux, step.Aux) < 1<<30 && limit.Aux/step.Aux < maxIterationsWithoutVote
}

// emitLoop linearizes the loop old. The group votes on leaving it after its first segment, which usually holds the exit test.
func (p *predicator) emitLoop(old *ir.Value) {
	// Without a vote, a group that has exited at a poll would idle through the product of the nest's trip counts.
	isLongNest := containsOp(old, ir.OpPoll) && hasValue(old.Blocks[0], func(v *ir.Value) bool { return v.Op == ir.OpLoop && p.isConvergent[v.ID] })
	if counted, ok := analysis.MatchCountedLoop(old); ok && !isLongNest && !p.isConvergent[counted.Test.ID] && needsNoVote(counted) {
		p.emitCountedLoop(old, counted)
		return
	}
	p.Loop(nil, nil, func(loop *ir.Value) {
		p.linearize(old.Blocks[0], func(following *ir.Value) {
			remains := p.Op(ir.OpOr, p.isInState(stateActive), p.Op(ir.OpOr, p.isInState(resumeInside(old)), p.isInState(resumeInside(following))))
			p.If(p.emitVote(remains), nil, func(*ir.Value) { p.Break(loop) })
		})
		p.reactivate(resumeInside(old))
		p.Continue(loop)
	})
}

// emitCountedLoop linearizes a loop with a constant trip count, which needs no vote. A copy of its exit test follows the last iteration.
func (p *predicator) emitCountedLoop(old *ir.Value, counted analysis.CountedLoop) {
	first, step, body := counted.Start.Aux, counted.Step.Aux, old.Blocks[0].Values
	last := first + (counted.Limit.Aux-1-first)/step*step
	p.spillSlots[counted.Counter.ID] = nil
	p.Loop([]*ir.Value{p.get(counted.Start)}, []ir.ValueRange{ir.Between(first, last)}, func(loop *ir.Value) {
		counter := loop.Params[0]
		p.set(counted.Counter, counter)
		p.linearize(old.Blocks[0], nil)
		p.reactivate(resumeInside(old))
		p.If(p.Compare(ir.OpLessS, counter, p.Const(counter.Type, last)), nil, func(*ir.Value) { p.Break(loop) })
		p.Continue(loop, p.OpConst(ir.OpAdd, counter, step))
	})
	test := body[:slices.Index(body, counted.Test)+1]
	for _, v := range test {
		p.spillSlots[v.ID], p.rematerializationDepth[v.ID] = nil, 0
	}
	p.set(counted.Counter, p.Const(counted.Counter.Type, last+step))
	p.linearize(&ir.Block{Values: test}, nil)
}

// emitVote returns whether condition is true for any work-item of the group. Each such work-item stores the vote's number in a flag.
// Votes alternate between two flags, so one barrier suffices. If uninitialized memory holds that number, the cost is one idle iteration.
func (p *predicator) emitVote(condition *ir.Value) *ir.Value {
	voteNumber := p.OpConst(ir.OpAdd, p.Load(ir.I32, p.voteCount), 1)
	p.Store(ir.I32, p.voteCount, voteNumber)
	flag := p.Index(allocateWorkspace(p.Builder, 8), p.Convert(ir.OpExtendU, ir.I64, p.OpConst(ir.OpAnd, voteNumber, 1)), 4)
	p.If(condition, func(*ir.Value) { p.Store(ir.I32, flag, voteNumber) }, nil)
	p.Effect(ir.OpBarrier, ir.Void)
	return p.Compare(ir.OpEq, p.Load(ir.I32, flag), voteNumber)
}

// allocateWorkspace allocates size bytes of shared memory for the compiler. They do not count toward the kernel's own limit.
func allocateWorkspace(b *ir.Builder, size int64) *ir.Value {
	b.Kernel.Workspace += abi.AlignSize(size)
	memory := b.Effect(ir.OpAllocShared, ir.Ptr, b.Int(size))
	memory.Aux = 1
	return memory
}
