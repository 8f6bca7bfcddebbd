package ptx

import (
	"math"
	"slices"

	"github.com/lanes/lanes/internal/compiler/ir"
)

const (
	maxTestsPerBranch  = 4 // a GPU has few predicate registers
	maxChecksPerBranch = 64
)

// boundsCheck is a condition of the form 0 <= base + offset < length.
type boundsCheck struct {
	base, length *ir.Value
	offset       int64
}

func matchBoundsCheck(check *ir.Value) (b boundsCheck, ok bool) {
	condition := check.Args[0]
	if condition.Op != ir.OpLessU || condition.Args[1].Range.Min < 0 {
		return b, false
	}
	b = boundsCheck{base: condition.Args[0], length: condition.Args[1]}
	if sum := b.base; sum.Op == ir.OpAdd && sum.Args[1].IsConst() {
		b.base, b.offset = sum.Args[0], sum.Args[1].Aux
	}
	return b, b.offset > math.MinInt32/2 && b.offset < math.MaxInt32/2
}

// removeImpliedChecks omits each bounds check whose offset lies between those of two others, which imply it.
func removeImpliedChecks(checks []*ir.Value) []*ir.Value {
	return slices.DeleteFunc(slices.Clone(checks), func(check *ir.Value) bool {
		own, isBound := matchBoundsCheck(check)
		var below, above bool
		for _, other := range checks {
			if b, ok := matchBoundsCheck(other); ok && b.base == own.base && b.length == own.length {
				below, above = below || b.offset < own.offset, above || b.offset > own.offset
			}
		}
		return isBound && below && above
	})
}

// canShareBranch reports whether a check can share the branch of the pending checks.
func (p *printer) canShareBranch(check *ir.Value) bool {
	all := append(slices.Clip(p.checks[p.branchedCheckCount:]), check)
	return len(all) <= maxTestsPerBranch || len(all) <= maxChecksPerBranch && len(removeImpliedChecks(all)) <= maxTestsPerBranch
}

// branchOnPendingChecks branches once for all the checks since the last value with an effect. ptxas moves a load
// down past any branch that does not need it, so a branch for each would make loads wait for one another.
func (p *printer) branchOnPendingChecks() {
	if p.branchedCheckCount == len(p.checks) {
		return
	}
	tests := removeImpliedChecks(p.checks[p.branchedCheckCount:])
	all := p.register(tests[0].Args[0])
	for _, check := range tests[1:] {
		p.line("and.pred %%tp1, %s, %s", all, p.register(check.Args[0]))
		all = "%tp1"
	}
	p.line("@!%s bra $fail%d", all, p.branchedCheckCount)
	p.out = &p.cold
	p.label("fail", p.branchedCheckCount)
	detailCount := getDetailCount(p.checks[p.branchedCheckCount:])
	if !slices.Contains(p.detailCounts, detailCount) {
		p.detailCounts = append(p.detailCounts, detailCount)
	}
	for i, check := range slices.Backward(p.checks[p.branchedCheckCount:]) { // the first that failed is set last
		if !slices.Contains(tests, check) {
			p.recompute(check.Args[0])
		}
		guard := "@!" + p.register(check.Args[0]) + " "
		if p.branchedCheckCount+i == len(p.checks)-1 {
			guard = ""
		}
		p.line("%smov.u64 %%td1, %d", guard, p.branchedCheckCount+i)
		for j := range detailCount {
			p.detail(guard, j, check.Args[1:])
		}
	}
	p.loadHeaderWords(faultWords)
	p.line("add.u64 check, check, %%td1")
	p.line("call %s, (%s)", getFaultFunctionName(detailCount), formatParameters(faultWords, detailCount))
	p.out, p.branchedCheckCount = &p.body, len(p.checks)
}

// recompute evaluates the condition of a bounds check again, so that the hot path need not.
func (p *printer) recompute(condition *ir.Value) {
	if index := condition.Args[0]; index.Op == ir.OpAdd {
		p.expand(p.template(index), index)
	}
	p.expand(p.template(condition), condition)
}

// detail extends a number here, so that the hot path keeps only 32 bits alive.
func (p *printer) detail(guard string, i int, details []*ir.Value) {
	switch {
	case i >= len(details):
		if guard == "" {
			p.line("mov.u64 detail%d, 0", i)
		}
	case details[i].Op == ir.OpExtendS:
		p.line("%scvt.s64.s32 detail%d, %s", guard, i, p.register(details[i].Args[0]))
	case details[i].Op == ir.OpExtendU:
		p.line("%scvt.u64.u32 detail%d, %s", guard, i, p.register(details[i].Args[0]))
	default:
		p.line("%smov.u64 detail%d, %s", guard, i, p.operand(details[i]))
	}
}
