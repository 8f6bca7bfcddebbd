// Package openclc prints lowered IR as OpenCL C 1.2. A kernel with barriers or warp operations must be predicated (Target.Lockstep).
//
// Integers are unsigned, so that they wrap. A pointer whose start is known is a C pointer. Any other is a ulong:
// a global address, or a tag for the private, shared or argument block plus an offset.
package openclc

import (
	_ "embed" // for the prelude
	"fmt"
	"strings"
	"unsafe"

	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/compiler/ir"
)

const (
	headerSize   = int64(unsafe.Sizeof(abi.OpenCLHeader{}))
	pointerBytes = 8
)

//go:embed prelude.cl
var prelude string

type printer struct {
	abi.OpenCLLayout
	checks []*ir.Value // indexed by the number in a Report
	kernel *ir.Kernel

	loads, variables, body strings.Builder
	words                  map[int64]bool // the argument block's words that loads reads
	used                   []bool         // by buffer
	tables                 []int64        // the offset of each table
	subGroups              bool           // the kernel uses sub-group functions
	initialFailureTest     *ir.Value      // the OpFailed that the kernel starts with
	hasExit                bool           // some check goes to the label fail
}

// Generate returns OpenCL C for k.
func Generate(k *ir.Kernel) *abi.Artifact {
	p := newPrinter(k)
	p.block(k.Body)
	return p.finish("")
}

// GenerateVendorCall returns a kernel with the parameters of k that calls the function apply of source.
func GenerateVendorCall(k *ir.Kernel, source string) *abi.Artifact {
	p := newPrinter(k)
	p.line("apply(%s, POS0);", p.param(ir.Ptr, k.Buffers[0].Offset))
	a := p.finish(source)
	a.HasVendorCode = true
	return a
}

func newPrinter(k *ir.Kernel) *printer {
	p := &printer{kernel: k, words: map[int64]bool{}, used: make([]bool, len(k.Buffers))}
	p.BlockSize, p.LocalSize = int(headerSize+k.ArgumentSize), k.Group
	for v := range k.Body.All() {
		if v.Op == ir.OpFailed && p.initialFailureTest == nil {
			p.initialFailureTest = v
		}
		p.subGroups = p.subGroups || v.Op.IsConvergent() && v.Op != ir.OpBarrier
	}
	if p.subGroups {
		p.LocalSize = [3]int{k.GroupSize(), 1, 1}
	}
	for _, table := range k.Tables {
		p.tables = append(p.tables, int64(len(p.Constants)))
		p.Constants = append(append(p.Constants, table...), make([]byte, -len(table)&(abi.MaxAlign-1))...)
	}
	return p
}

// finish assembles the source text, which starts with preamble.
func (p *printer) finish(preamble string) *abi.Artifact {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n#define WARP %d\n%s\n", preamble, p.kernel.Warp, prelude)
	p.signature(&text)
	p.prologue(&text)
	fmt.Fprint(&text, &p.variables, &p.body)
	if p.hasExit {
		text.WriteString("fail:\n\tFAULT(check, detail0, detail1, detail2);\n")
	}
	a := p.kernel.NewArtifact([]byte(text.String()+"}\n"), p.checks)
	a.OpenCL = p.OpenCLLayout
	return a
}

func (p *printer) signature(text *strings.Builder) {
	k, buffers := p.kernel, ""
	unordered := !k.Cooperative // restrict would let accesses move across barriers and fences
	for v := range k.Body.All() {
		unordered = unordered && !v.Op.IsAtomic()
	}
	for i, used := range p.used {
		if !used {
			continue
		}
		qualifier := ""
		if k.Disjoint && (unordered || !k.Buffers[i].Written) {
			qualifier = "restrict "
		}
		p.UsedBuffers, buffers = append(p.UsedBuffers, i), fmt.Sprintf("%s, global uchar *%sbuffer%d", buffers, qualifier, i)
	}
	pointerCount := abi.OpenCLFixedParameters + len(p.UsedBuffers)
	if len(k.SharedArrays) > 0 {
		buffers, pointerCount = buffers+", local uint4 *sharedWords", pointerCount+1 // the element type sets the alignment
	}
	block := "Block block"
	if p.ByReference = p.BlockSize+pointerBytes*pointerCount > k.MaxArgumentBytes; p.ByReference {
		block = "global const Block *restrict block"
		text.WriteString("#define ARGUMENTS global\n#define BLOCK (*block)\n")
	} else {
		text.WriteString("#define ARGUMENTS private\n#define BLOCK block\n")
	}
	fmt.Fprintf(text, "typedef struct { ulong sequence, firstCheck, extent[3], firstGroup[3], words[%d]; } Block;\n", max(k.ArgumentSize/8, 1))
	if p.BlockSize = max(p.BlockSize, int(headerSize)+8); k.GroupSize() > 0 {
		fmt.Fprintf(text, "__attribute__((reqd_work_group_size(%d, %d, %d)))\n", p.LocalSize[0], p.LocalSize[1], p.LocalSize[2])
	}
	if p.subGroups {
		text.WriteString("__attribute__((intel_reqd_sub_group_size(WARP)))\n")
	}
	fmt.Fprintf(text, "kernel void %s(%s, global Status *restrict status, global uchar *restrict tables%s) {\n", k.Identifier(), block, buffers)
}

// prologue exits the work-items that pad the last group, and all work-items if the queue has failed or is cancelled.
func (p *printer) prologue(text *strings.Builder) {
	k := p.kernel
	if len(k.SharedArrays) > 0 {
		text.WriteString("\tlocal uchar *shared = (local uchar *)sharedWords;\n")
	} else {
		fmt.Fprintf(text, "\tlocal uchar shared[%d] __attribute__((aligned(16)));\n", max(k.SharedSize, 1))
	}
	fmt.Fprintf(text, "\tuchar own[%d] __attribute__((aligned(16)));\n", max(k.PrivateSize, 1))
	text.WriteString("\tARGUMENTS uchar *arguments = (ARGUMENTS uchar *)BLOCK.words;\n\tulong check, detail0 = 0, detail1 = 0, detail2 = 0;\n")
	fmt.Fprint(text, &p.loads)
	var isPadding []string
	for axis, below := 0, 1; axis < 3; axis++ {
		local, size := fmt.Sprintf("get_local_id(%d)", axis), fmt.Sprintf("get_local_size(%d)", axis)
		if p.subGroups { // which work-items make a sub-group is up to the device
			local, size = fmt.Sprintf("(get_sub_group_id() * WARP + get_sub_group_local_id()) / %d %% %d", below, k.Group[axis]), fmt.Sprint(k.Group[axis])
			below *= k.Group[axis]
		}
		fmt.Fprintf(text, "\tconst ulong extent%d = BLOCK.extent[%[1]d], GROUP%[1]d = get_group_id(%[1]d) + BLOCK.firstGroup[%[1]d];\n", axis)
		fmt.Fprintf(text, "#define LOCAL%d (%s)\n#define POS%[1]d (GROUP%[1]d * %[3]s + LOCAL%[1]d)\n", axis, local, size)
		if k.GroupSize() == 0 && axis < k.Dims { // the first test lets a CPU runtime make a loop without masks for whole groups
			isPadding = append(isPadding, fmt.Sprintf("(GROUP%d + 1) * %s > extent%[1]d && POS%[1]d >= extent%[1]d", axis, size))
		}
	}
	if k.Cooperative {
		return
	}
	if text.WriteString("\tPOLL(status);\n"); isPadding != nil {
		fmt.Fprintf(text, "\tif (%s) return;\n", strings.Join(isPadding, " || "))
	}
}

func (p *printer) line(format string, args ...any) { fmt.Fprintf(&p.body, "\t"+format+"\n", args...) }

func (p *printer) block(block *ir.Block) {
	for _, v := range block.Values {
		switch op := v.Op; {
		case op.IsRegion():
			p.region(v)
		case op == ir.OpBreak:
			p.assign(v.Target.Results, "", v.Args)
			p.line("goto end%d;", v.Target.ID)
		case op == ir.OpContinue:
			p.assign(v.Target.Params, "next", v.Args)
			p.line("goto loop%d;", v.Target.ID)
		case op == ir.OpCheck || op == ir.OpFault:
			p.fault(v)
		case op == ir.OpFailed:
			p.printFailureTest(v)
		case op.IsAccess():
			p.access(v)
		case op == ir.OpAsyncCopy:
			p.asyncCopy(v)
		case v.Type != ir.Void:
			p.line("%s = %s;", p.declare(v, ""), p.expression(v))
		default:
			p.line("%s;", p.expression(v))
		}
	}
}

func (p *printer) region(v *ir.Value) {
	for _, result := range v.Results {
		p.declare(result, "")
	}
	switch v.Op {
	case ir.OpIf:
		p.line("if (!%s) goto else%d;", p.operand(v.Args[0]), v.ID)
		p.block(v.Blocks[0])
		fmt.Fprintf(&p.body, "else%d:;\n", v.ID)
	case ir.OpLoop:
		p.assign(v.Params, "next", v.Args)
		fmt.Fprintf(&p.body, "loop%d:;\n", v.ID)
		for _, param := range v.Params {
			p.line("%s = %s;", p.declare(param, ""), p.declare(param, "next"))
		}
	}
	p.block(v.Blocks[len(v.Blocks)-1])
	fmt.Fprintf(&p.body, "end%d:;\n", v.ID)
}

func (p *printer) assign(to []*ir.Value, prefix string, from []*ir.Value) {
	for i, v := range to {
		p.line("%sv%d = %s;", prefix, v.ID, p.operand(from[i]))
	}
}

// printFailureTest prints an OpFailed. The work-item becomes inactive if that is true.
func (p *printer) printFailureTest(v *ir.Value) {
	status := "VOLATILE_STATUS"
	if v == p.initialFailureTest { // it may be read once for the group
		status = "status"
	}
	p.line("%s = MUST_EXIT(%s); if (%[1]s) RECORD_EXIT(%[2]s);", p.declare(v, ""), status)
}

func (p *printer) fault(v *ir.Value) {
	if len(v.FaultArgs()) > abi.MaxShortFaultArgs {
		p.longFault(v)
		return
	}
	details := [abi.MaxShortFaultArgs]any{"0", "0", "0"}
	for i, detail := range v.FaultArgs() {
		details[i] = p.operand(detail)
	}
	if v.Op == ir.OpFault {
		p.line("FAULT(%d, %s, %s, %s);", len(p.checks), details[0], details[1], details[2])
	} else {
		p.hasExit = true
		p.line("if (!%s) { check = %d; detail0 = %s; detail1 = %s; detail2 = %s; goto fail; }", p.operand(v.Args[0]), len(p.checks), details[0], details[1], details[2])
	}
	p.checks = append(p.checks, v)
}

// longFault prints a fault that has too many details for the shared label.
func (p *printer) longFault(v *ir.Value) {
	var stores []string
	for i, detail := range v.FaultArgs() {
		stores = append(stores, fmt.Sprintf("status->details[%d] = %s", i, p.operand(detail)))
	}
	report := fmt.Sprintf("REPORT(%d, (%s));", len(p.checks), strings.Join(stores, ", "))
	if v.Op == ir.OpCheck {
		report = fmt.Sprintf("if (!%s) { %s return; }", p.operand(v.Args[0]), report)
	}
	p.line("%s", report)
	p.checks = append(p.checks, v)
}
