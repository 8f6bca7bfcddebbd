// Package ptx prints lowered IR as NVIDIA's PTX.
package ptx

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/compiler/ir"
	"github.com/lanes/lanes/internal/compiler/target"
)

type printer struct {
	kernel             *ir.Kernel
	arch               int
	checks             []*ir.Value
	branchedCheckCount int             // the checks whose branch has been printed
	cold               strings.Builder // the targets of those branches
	detailCounts       []int           // of the fault functions that they call
	stopTestCount      int             // the calls of testStatus
	isStopTestPending  bool            // on some path, the status that the prologue has loaded is not yet tested
	usesShared         bool
	usesAsyncCopy      bool
	maySpin            bool
	opaqueFloats       map[*ir.Value]bool // computed for the first approximate op

	entry, body strings.Builder // leaves go in entry, on first use
	out         *strings.Builder
	leaves      map[*ir.Value]bool
	files       map[string]int
	fileLines   strings.Builder
	pos         *ir.Pos
	version     string
}

const headerSize = int64(unsafe.Sizeof(abi.PTXHeader{}))

var notInPath = regexp.MustCompile(`[^ !#-\[\]-~]`)

// Generate returns PTX for GPUs of k's architecture or a later one, in a PTX version that k's driver accepts.
func Generate(k *ir.Kernel) *abi.Artifact {
	p := &printer{kernel: k, arch: target.Turing, version: "6.4", leaves: map[*ir.Value]bool{}, files: map[string]int{}}
	if k.Architecture >= target.Ampere {
		p.arch, p.version = target.Ampere, "7.0"
	}
	for v := range k.Body.All() {
		p.usesAsyncCopy = p.usesAsyncCopy || p.isAsync(v)
		p.maySpin = p.maySpin || v.Op == ir.OpLoop && usesAtomicResult(v.Blocks[0])
		if v.Op == ir.OpAtomicHalfAdd && halfTypes[v.Aux] == "bf16" {
			p.arch, p.version = target.Hopper, "7.8"
		}
	}
	if k.HasDependentLaunch {
		p.arch, p.version = target.Hopper, "7.8"
	}
	p.out = &p.entry
	p.prologue()
	p.out = &p.body
	p.block(k.Body)

	var text strings.Builder
	p.out = &text
	fmt.Fprintf(p.out, ".version %s\n.target sm_%d\n.address_size 64\n%s", p.version, p.arch, &p.fileLines)
	p.declarations()
	fmt.Fprintf(p.out, "%s%s%s}\n", &p.entry, &p.body, &p.cold)
	return k.NewArtifact([]byte(text.String()), p.checks)
}

func usesAtomicResult(block *ir.Block) bool {
	for v := range block.All() {
		if slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Op.IsAtomic() }) {
			return true
		}
	}
	return false
}

func (p *printer) line(format string, args ...any) {
	p.out.WriteByte('\t')
	fmt.Fprintf(p.out, format, args...)
	p.out.WriteString(";\n")
}

func (p *printer) label(name string, id int) { fmt.Fprintf(p.out, "$%s%d:\n", name, id) }

func (p *printer) declarations() {
	k := p.kernel
	for i, table := range k.Tables {
		initial := []byte{'0'}
		for j, b := range table {
			if j == 0 {
				initial = initial[:0]
			} else {
				initial = append(initial, ',')
			}
			initial = strconv.AppendInt(initial, int64(b), 10)
		}
		fmt.Fprintf(p.out, ".global .align 16 .b8 table%d[%d] = {%s};\n", i, max(len(table), 1), initial)
	}
	if k.UsesExternShared() {
		p.out.WriteString(".extern .shared .align 16 .b8 shared[];\n")
	}
	if p.stopTestCount > 0 {
		p.stopFunction()
	}
	for _, detailCount := range p.detailCounts {
		p.faultFunction(detailCount)
	}
	fmt.Fprintf(p.out, ".visible .entry %s(.param .align 16 .b8 params[%d])\n", k.Identifier(), headerSize+k.ArgumentSize)
	if k.PerCore > 0 {
		const registersPerSM, minRegisters, maxRegisters, granularity = 64 << 10, 32, 255, 8
		fmt.Fprintf(p.out, ".maxnreg %d\n", min(max(registersPerSM/k.PerCore/((k.GroupSize()+31)&^31)&^(granularity-1), minRegisters), maxRegisters))
	}
	if k.GroupSize() > 0 {
		fmt.Fprintf(p.out, ".reqntid %d, %d, %d\n{\n", k.Group[0], k.Group[1], k.Group[2])
	} else {
		fmt.Fprintf(p.out, "%s\n{\n", formatLaunchBounds(k.Schedule.ThreadGroup.Size))
	}
	// A value is in register %p, %r or %d and its ID. A loop's parameter has a second register, %np and so on,
	// for its next value. So do the results of OpFNeg and OpFAbs.
	for _, class := range [...]struct{ name, typ string }{{"p", "pred"}, {"r", "b32"}, {"d", "b64"}} {
		p.line(".reg .%s %%%s<%[3]d>, %%n%[2]s<%[3]d>, %%t%[2]s<4>", class.typ, class.name, k.NumValues())
	}
	p.line(".reg .b64 %%pos<3>, %%position, %%stopPosition, %s", formatParameters(faultWords, getDetailCount(p.checks)))
	p.expand(".reg .b16 %th<3>; .reg .b32 copies, %isActive", nil)
	if p.usesShared && !k.UsesExternShared() {
		p.line(".shared .align 16 .b8 shared[%d]", max(k.SharedSize, 1))
	}
	if k.PrivateSize > 0 {
		p.line(".local .align 16 .b8 private[%d]", k.PrivateSize)
	}
}

// lineDirective prints a .loc directive, which shows profilers the Go line of the following instructions.
func (p *printer) lineDirective(pos *ir.Pos) {
	if pos == nil {
		return
	}
	if pos = pos.User(); p.pos != nil && pos.Line == p.pos.Line && pos.File == p.pos.File {
		return
	}
	if p.pos = pos; p.files[pos.File] == 0 {
		p.files[pos.File] = len(p.files) + 1
		fmt.Fprintf(&p.fileLines, ".file %d \"%s\"\n", p.files[pos.File], notInPath.ReplaceAllString(pos.File, "_"))
	}
	fmt.Fprintf(p.out, "\t.loc %d %d 0\n", p.files[pos.File], pos.Line)
}

func (p *printer) block(block *ir.Block) {
	for _, v := range block.Values {
		if !v.Op.IsPure() && v.Op != ir.OpCheck && v.Op != ir.OpAssertUniform || v.Op == ir.OpCheck && !p.canShareBranch(v) {
			p.branchOnPendingChecks()
		}
		if p.isStopTestPending && !p.canPrecedeStopTest(v) {
			p.testStatus()
		}
		p.lineDirective(v.Pos)
		switch op := v.Op; {
		case op.IsRegion():
			p.region(v)
		case op == ir.OpBreak:
			p.move(v.Target.Results, "", v.Args)
			p.line("bra $end%d", v.Target.ID)
		case op == ir.OpContinue:
			p.move(v.Target.Params, "n", v.Args)
			p.line("bra $loop%d", v.Target.ID)
		case op == ir.OpPoll:
			p.poll()
		case op == ir.OpCheck:
			p.checks = append(p.checks, v)
		case op == ir.OpAllocPrivate || op == ir.OpAllocShared:
			p.variable(v)
		case op.IsAccess() && !op.IsAtomic():
			p.access(v)
		case op.IsAsyncCopy():
			p.asyncCopy(v)
		case op != ir.OpAssertUniform:
			p.expand(p.template(v), v)
		}
	}
}

func (p *printer) region(v *ir.Value) {
	wasPending := p.isStopTestPending
	switch v.Op {
	case ir.OpIf:
		p.line("@!%s bra $else%d", p.register(v.Args[0]), v.ID)
		p.block(v.Blocks[0])
		p.label("else", v.ID)
		p.isStopTestPending = wasPending
	case ir.OpLoop:
		p.move(v.Params, "n", v.Args)
		p.label("loop", v.ID)
		for _, param := range v.Params {
			p.line("mov.%s %s, %s", typeName('t', param.Type), name(param, ""), name(param, "n"))
		}
	}
	p.block(v.Blocks[len(v.Blocks)-1])
	p.label("end", v.ID)
	p.isStopTestPending = wasPending
}

func (p *printer) move(to []*ir.Value, prefix string, from []*ir.Value) {
	for i, v := range to {
		p.line("mov.%s %s, %s", typeName('t', v.Type), name(v, prefix), p.operand(from[i]))
	}
}
