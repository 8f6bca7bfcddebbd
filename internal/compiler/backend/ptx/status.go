package ptx

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/lanes/lanes/internal/compiler/analysis"
	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/compiler/ir"
)

// This file prints the protocol of abi.PTXStatus.

const (
	tickBits               = 20 // of %globaltimer, which counts nanoseconds
	maxDeferredTests       = 4
	groupsPerEviction      = 64
	maxShortLoopIterations = 64
)

var loadStatusParameter = fmt.Sprintf("ld.param.u64 %%td0, [params+%d]; ", unsafe.Offsetof(abi.PTXHeader{}.Status))

// loadStatusAddress sets %td0 to the address of the status, and %position to the launch's position.
func (p *printer) loadStatusAddress() {
	p.expand(loadStatusParameter+fmt.Sprintf("ld.param.u64 %%position, [params+%d]", unsafe.Offsetof(abi.PTXHeader{}.Position)), nil)
	if p.kernel.GraphNode.IsNode {
		p.expand("ld.global.v2.u64 {%td0, %td1}, [%td0]; add.u64 %position, %position, %td1", nil)
	}
}

// loadStatus ends the prologue. Small kernels in a graph are bound by latency, so there the test of the status is deferred
// past loads and stores, and its load overlaps the kernel's own. Elsewhere its branch keeps ptxas from moving ld.global.nc above the wait.
func (p *printer) loadStatus() {
	p.loadStatusAddress()
	if p.kernel.HasDependentLaunch {
		p.line("griddepcontrol.wait")
	}
	if p.kernel.GraphNode.StartsEarly {
		p.line("griddepcontrol.launch_dependents")
	}
	if p.isStopTestPending = true; p.kernel.GraphNode.IsNode { // ptxas would reuse the idle register of a vector, and so wait for the load
		p.line("ld.global.u64 %%stopPosition, [%%td0]")
		p.line("ld.global.u32 %%isActive, [%%td0+%d]", unsafe.Offsetof(abi.PTXStatus{}.IsActive))
	} else {
		p.expand("ld.global.v2.u64 {%stopPosition, %td1}, [%td0]; cvt.u32.u64 %isActive, %td1", nil)
		p.testStatus()
	}
	if hasLongLoop(p.kernel.Body) {
		p.evictStatus()
	}
}

func hasLongLoop(body *ir.Block) bool {
	for v := range body.All() {
		if v.Op == ir.OpLoop && boundIterations(v) > maxShortLoopIterations {
			return true
		}
	}
	return false
}

// boundIterations returns the most iterations of loop, times those of its longest inner loop.
func boundIterations(loop *ir.Value) int64 {
	inner := int64(1)
	for v := range loop.Blocks[0].All() {
		if v.Op == ir.OpLoop {
			inner = max(inner, analysis.MaxIterations(v))
		}
	}
	return inner * analysis.MaxIterations(loop)
}

// evictStatus makes one thread in some groups evict the status from its multiprocessor's cache, with an atomic that changes nothing.
// Otherwise a large launch whose threads neither poll nor load much would never see a cancellation.
func (p *printer) evictStatus() {
	p.line("mov.u32 %%tr0, %%ctaid.x")
	p.line("and.b32 %%tr0, %%tr0, %d", groupsPerEviction-1)
	for _, axis := range axes[:p.kernel.Dims] {
		p.expand(fmt.Sprintf("mov.u32 %%tr1, %%tid.%c; or.b32 %%tr0, %%tr0, %%tr1", axis), nil)
	}
	p.line("setp.eq.u32 %%tp0, %%tr0, 0")
	p.line("@%%tp0 red.relaxed.gpu.global.or.b32 [%%td0+%d], 0", unsafe.Offsetof(abi.PTXStatus{}.IsActive))
}

// canPrecedeStopTest reports whether v may run in a launch that is to stop. A region's own values are decided singly.
func (p *printer) canPrecedeStopTest(v *ir.Value) bool {
	if v.Op.IsRegion() {
		return v.Op != ir.OpLoop && p.stopTestCount < maxDeferredTests
	}
	return v.Op.IsPure() || v.Op.IsAccess() && !v.Op.IsAtomic() || v.Op == ir.OpCheck || v.Op == ir.OpBreak || v.Op == ir.OpAllocPrivate || v.Op == ir.OpAllocShared
}

const compareStatus = "setp.ge.u64 %tp0, %position, %stopPosition; setp.eq.or.u32 %tp0, %isActive, 0, %tp0"

// guardStore returns the predicate, if any, that suppresses the store v until the status is tested.
// A branch in its place would make ptxas move the kernel's loads below it.
func (p *printer) guardStore(v *ir.Value) string {
	if !p.isStopTestPending || v.Space == ir.Shared || v.Space == ir.Private {
		return ""
	}
	p.expand(compareStatus, nil)
	return "@!%tp0 "
}

// testStatus stops the thread if the status that it has loaded says so.
func (p *printer) testStatus() {
	p.expand(compareStatus, nil)
	p.line("@%%tp0 bra $stop%d", p.stopTestCount)
	hot := p.out
	p.out = &p.cold
	p.label("stop", p.stopTestCount)
	p.loadHeaderWords(statusWords)
	p.line("call stop, (%s)", formatParameters(statusWords, 0))
	p.out, p.stopTestCount, p.isStopTestPending = hot, p.stopTestCount+1, false
}

// poll loads the status again, and tests it. In each tick, one thread also reads the host's copy of IsActive.
func (p *printer) poll() {
	var status abi.PTXStatus
	p.loadStatusAddress()
	p.expand("ld.relaxed.gpu.global.v2.u64 {%stopPosition, %td1}, [%td0]; mov.b64 {%isActive, %tr1}, %td1; mov.u32 %tr2, %globaltimer_lo", nil)
	p.line("shr.u32 %%tr2, %%tr2, %d", tickBits)
	p.line("setp.ne.u32 %%tp0, %%tr1, %%tr2")
	p.line("@%%tp0 atom.relaxed.gpu.global.exch.b32 %%tr1, [%%td0+%d], %%tr2", unsafe.Offsetof(status.LastTick))
	p.line("setp.ne.u32 %%tp0, %%tr1, %%tr2")
	if p.kernel.GraphNode.IsNode {
		p.line("ld.param.u64 %%td1, [params+%d]", unsafe.Offsetof(abi.PTXHeader{}.Status))
		p.line("@%%tp0 ld.global.u64 %%td1, [%%td1+%d]", unsafe.Offsetof(abi.PTXReplay{}.ReportDistance))
		p.line("add.u64 %%td1, %%td1, %%td0")
	} else {
		p.line("ld.param.u64 %%td1, [params+%d]", unsafe.Offsetof(abi.PTXHeader{}.Report))
	}
	p.line("@%%tp0 ld.relaxed.sys.global.u32 %%isActive, [%%td1+%d]", unsafe.Offsetof(abi.PTXReport{}.IsActive))
	p.line("setp.eq.and.u32 %%tp0, %%isActive, 0, %%tp0")
	p.line("@%%tp0 st.relaxed.gpu.global.u32 [%%td0+%d], 0", unsafe.Offsetof(status.IsActive))
	p.testStatus()
}

// reportingFunction prints a function that exits. If the thread is the first to fail at the lowest position, it runs the
// instructions of writeReport before that.
func (p *printer) reportingFunction(name, parameters string, writeReport func()) {
	const exitIfStopped = "setp.ge.u64 %tp0, position, %td0; @%tp0 exit"
	lockOffset, isNode := unsafe.Offsetof(abi.PTXStatus{}.IsUnlocked), p.kernel.GraphNode.IsNode
	fmt.Fprintf(p.out, ".func %s(.reg .b64 %s) .noreturn\n{\n", name, strings.ReplaceAll(parameters, ", ", ", .reg .b64 "))
	p.expand(".reg .pred %tp0; .reg .b32 %tr<3>, first<3>; .reg .b64 %td0", nil)
	if isNode {
		p.line("ld.global.u64 report, [status+%d]", unsafe.Offsetof(abi.PTXReplay{}.ReportDistance))
		p.expand("ld.global.v2.u64 {status, %td0}, [status]; add.u64 position, position, %td0; add.u64 report, report, status", nil)
	}
	// An acquire load invalidates the multiprocessor's cache, where the groups that start later would find a stale status.
	p.expand("ld.acquire.gpu.global.u64 %td0, [status]; "+exitIfStopped, nil)
	p.expand("atom.relaxed.gpu.global.min.u64 %td0, [status], position; "+exitIfStopped, nil)
	if isNode {
		p.label("lock", 0)
		p.line("atom.acquire.gpu.global.exch.b32 %%tr0, [status+%d], 0", lockOffset)
		p.expand("setp.eq.u32 %tp0, %tr0, 0", nil)
		p.line("@%%tp0 bra $lock0")
		p.expand("ld.relaxed.gpu.global.u64 %td0, [status]; setp.ne.u64 %tp0, position, %td0", nil)
		p.line("@%%tp0 bra $unlock0")
	}
	if writeReport(); isNode {
		p.label("unlock", 0)
		p.line("st.release.sys.global.u32 [status+%d], 1", lockOffset)
	}
	p.out.WriteString("\texit;\n}\n")
}

// stopFunction prints the function that testStatus calls. Only a cancelled thread can be the first to fail in it.
func (p *printer) stopFunction() {
	p.reportingFunction("stop", formatParameters(statusWords, 0), func() {
		p.line("mov.u64 %%td0, %d", uint64(abi.CancelledCheck))
		p.line("st.global.v2.u64 [report+%d], {position, %%td0}", unsafe.Offsetof(abi.Report{}.Sequence))
	})
}
