package ptx

import (
	"fmt"
	"strconv"

	"github.com/lanes/lanes/internal/compiler/ir"
)

func name(v *ir.Value, prefix string) string {
	class := "r"
	if v.Type == ir.Bool {
		class = "p"
	} else if v.Type.Size() == 8 {
		class = "d"
	}
	return "%" + prefix + class + strconv.Itoa(v.ID)
}

// typeName returns t's PTX name as signed (s), unsigned (u), untyped bits (b), or its natural type (t).
func typeName(as byte, t ir.Type) string {
	switch {
	case t == ir.Bool:
		return "pred"
	case as == 't' && t.IsFloat():
		as = 'f'
	case as == 't':
		as = 'u'
	}
	return string(as) + strconv.Itoa(int(t.Bits()))
}

func immediate(v *ir.Value) string {
	switch v.Type {
	case ir.F32:
		return fmt.Sprintf("0f%08X", v.Aux)
	case ir.F64:
		return fmt.Sprintf("0d%016X", uint64(v.Aux))
	}
	if v.Aux < -1<<31 {
		return fmt.Sprintf("%#x", uint64(v.Aux))
	}
	return strconv.FormatInt(v.Aux, 10)
}

func (p *printer) operand(v *ir.Value) string {
	if v.IsConst() && v.Type != ir.Bool {
		return immediate(v)
	}
	return p.register(v)
}

// arithmeticOperand is v as an operand of arithmetic, to which the bits of a NaN do not matter.
func (p *printer) arithmeticOperand(v *ir.Value) string {
	if v.Op == ir.OpFNeg || v.Op == ir.OpFAbs {
		return name(v, "n")
	}
	return p.operand(v)
}

func (p *printer) register(v *ir.Value) string {
	if v.Op.IsLeaf() && !p.leaves[v] {
		out := p.out
		p.leaves[v], p.out = true, &p.entry
		p.leaf(v)
		p.out = out
	}
	return name(v, "")
}

func (p *printer) leaf(v *ir.Value) {
	switch to := name(v, ""); v.Op {
	case ir.OpConst:
		p.line("mov.%s %s, %s", typeName('t', v.Type), to, immediate(v))
	case ir.OpParam:
		p.load(v, ".param", fmt.Sprintf("[params+%d]", headerSize+v.Aux))
	case ir.OpArguments:
		p.addressArguments(v)
	case ir.OpTable:
		p.line("mov.u64 %s, table%d", to, v.Aux)
	case ir.OpGlobalSize:
		p.line("ld.param.u64 %s, [params+%d]", to, extentOffset(v.Aux))
	case ir.OpGlobalID:
		p.line("mov.u64 %s, %%pos%d", to, v.Aux)
	case ir.OpGroupID:
		p.groupID(to, v.Aux)
	case ir.OpLocalID:
		p.line("mov.u32 %s, %%tid.%c", to, axes[v.Aux])
	}
}

var spaces = [...]string{ir.Generic: "", ir.Global: ".global", ir.Shared: ".shared", ir.Private: ".local", ir.Argument: ".param"}

// addressArguments prints the address of the argument block. A generic address needs cvta.param, which is in
// PTX 7.7; for an older driver, each work-item copies the read-only block to local memory instead.
func (p *printer) addressArguments(v *ir.Value) {
	const firstDriverWithPTX77 = 11070
	switch {
	case v.Space != ir.Generic:
		p.symbol(v, "params", headerSize, ir.Argument)
	case p.kernel.DriverVersion >= firstDriverWithPTX77:
		p.version = max(p.version, "7.7")
		p.symbol(v, "params", headerSize, ir.Argument)
	default:
		p.line(".local .align 16 .b8 arguments[%d]", max(p.kernel.ArgumentSize, 1))
		for offset := int64(0); offset < p.kernel.ArgumentSize; offset += 8 {
			p.line("ld.param.u64 %%td0, [params+%d]", headerSize+offset)
			p.line("st.local.u64 [arguments+%d], %%td0", offset)
		}
		p.symbol(v, "arguments", 0, ir.Private)
	}
}

func (p *printer) variable(v *ir.Value) {
	if v.Op == ir.OpAllocShared {
		p.usesShared = true
		p.symbol(v, "shared", v.Address, ir.Shared)
	} else {
		p.symbol(v, "private", v.Address, ir.Private)
	}
}

func (p *printer) symbol(v *ir.Value, symbol string, offset int64, space ir.Space) {
	to := name(v, "")
	p.line("mov.u64 %s, %s", to, symbol)
	if v.Space == ir.Generic {
		p.line("cvta%s.u64 %s, %[2]s", spaces[space], to)
	}
	p.line("add.s64 %s, %[1]s, %d", to, offset)
}

func (p *printer) address(pointer *ir.Value) string {
	if base, offset := pointer.Base(); offset == int64(int32(offset)) {
		return fmt.Sprintf("[%s+%d]", p.register(base), offset)
	}
	return "[" + p.register(pointer) + "]"
}

func memName(mem ir.Type) string {
	switch mem {
	case ir.Bool:
		return "u8"
	case ir.S8, ir.S16:
		return typeName('s', mem)
	}
	return typeName('t', mem)
}

func (p *printer) load(v *ir.Value, space, address string) {
	if v.Mem != ir.Bool {
		p.line("ld%s.%s %s, %s", space, memName(v.Mem), name(v, ""), address)
		return
	}
	p.line("ld%s.u8 %%tr0, %s", space, address)
	p.line("setp.ne.u32 %s, %%tr0, 0", name(v, ""))
}

func (p *printer) access(v *ir.Value) {
	space, address := spaces[v.Space], p.address(v.Args[0])
	if v.ReadOnly {
		space += ".nc"
	}
	switch {
	case v.Op == ir.OpLoad:
		p.load(v, space, address)
	case v.Op == ir.OpLoadVector:
		p.line("ld%s.v%d.%s %s, %s", space, len(v.Results), memName(v.Mem), p.vector(v.Results), address)
	case v.Op == ir.OpStoreVector:
		p.line("%sst%s.v%d.%s %s, %s", p.guardStore(v), space, len(v.Args)-1, memName(v.Mem), address, p.vector(v.Args[1:]))
	case v.Mem == ir.Bool:
		p.line("selp.u32 %%tr1, 1, 0, %s", p.register(v.Args[1]))
		p.line("%sst%s.u8 %s, %%tr1", p.guardStore(v), space, address)
	default:
		p.line("%sst%s.%s %s, %s", p.guardStore(v), space, memName(v.Mem), address, p.register(v.Args[1]))
	}
}

func (p *printer) vector(values []*ir.Value) string {
	text := "{" + p.register(values[0])
	for _, v := range values[1:] {
		text += ", " + p.register(v)
	}
	return text + "}"
}
