package ptx

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/compiler/ir"
)

// A failed check calls a function, which records the fault and exits. A trap would take the whole
// context down. With a shared label, ptxas would make faulting lanes wait there for the rest of their warp.

// headerWord is a word of the PTXHeader that a function takes.
type headerWord struct {
	name   string
	offset uintptr
}

// faultWords are the parameters of the function, before the check's details. It starts with statusWords.
var faultWords = []headerWord{
	{"status", unsafe.Offsetof(abi.PTXHeader{}.Status)},
	{"report", unsafe.Offsetof(abi.PTXHeader{}.Report)},
	{"position", unsafe.Offsetof(abi.PTXHeader{}.Position)},
	{"check", unsafe.Offsetof(abi.PTXHeader{}.FirstCheck)},
	{"extent", unsafe.Offsetof(abi.PTXHeader{}.Extent)},
	{"firstGroup", unsafe.Offsetof(abi.PTXHeader{}.FirstGroup)},
}

var statusWords = faultWords[:3]

func (p *printer) loadHeaderWords(words []headerWord) {
	for _, word := range words {
		p.line("ld.param.u64 %s, [params+%d]", word.name, word.offset)
	}
}

// getDetailCount returns the number of details that checks pass to their fault function.
func getDetailCount(checks []*ir.Value) int {
	count := abi.MaxShortFaultArgs
	for _, check := range checks {
		count = max(count, len(check.FaultArgs()))
	}
	return count
}

// getFaultFunctionName returns the name of the fault function that takes detailCount details.
func getFaultFunctionName(detailCount int) string {
	if detailCount == abi.MaxShortFaultArgs {
		return "fault"
	}
	return fmt.Sprint("fault", detailCount)
}

func formatParameters(words []headerWord, detailCount int) string {
	var names []string
	for _, word := range words {
		names = append(names, word.name)
	}
	for i := range detailCount {
		names = append(names, fmt.Sprint("detail", i))
	}
	return strings.Join(names, ", ")
}

func (p *printer) faultFunction(detailCount int) {
	p.reportingFunction(getFaultFunctionName(detailCount), formatParameters(faultWords, detailCount), func() { p.writeFaultReport(detailCount) })
}

func (p *printer) writeFaultReport(detailCount int) {
	var report abi.Report
	if p.kernel.GraphNode.IsNode { // the check may have failed because a cancellation has suppressed a store
		p.line("ld.relaxed.gpu.global.u32 %%tr0, [status+%d]", unsafe.Offsetof(abi.PTXStatus{}.IsActive))
		p.line("setp.eq.u32 %%tp0, %%tr0, 0")
		p.line("@%%tp0 mov.u64 check, %d", uint64(abi.CancelledCheck))
	}
	p.line("st.global.v2.u64 [report+%d], {position, check}", unsafe.Offsetof(report.Sequence))
	p.line("st.global.u64 [report+%d], extent", unsafe.Offsetof(report.Extent))
	p.expand("mov.u32 first0, 0; mov.b64 {first1, first2}, firstGroup", nil)
	for i := range detailCount {
		p.line("st.global.u64 [report+%d], detail%d", int(unsafe.Offsetof(report.Details))+8*i, i)
	}
	for i, axis := range axes {
		p.expand(fmt.Sprintf("mov.u32 %%tr0, %%ctaid.%c; mov.u32 %%tr1, %%ntid.%[1]c; mov.u32 %%tr2, %%tid.%[1]c", axis), nil)
		p.line("add.u32 %%tr0, %%tr0, first%d", i)
		p.expand("cvt.u64.u32 %td0, %tr2; mad.wide.u32 %td0, %tr0, %tr1, %td0", nil)
		p.line("st.global.u64 [report+%d], %%td0", int(unsafe.Offsetof(report.Item))+8*i)
	}
}
