package openclc

import (
	"fmt"
	"strings"

	"github.com/lanes/lanes/internal/compiler/ir"
)

// In a template, $0, $1 and $2 are the arguments, $a is Aux, and $w the result's width in bits.
// $t, $s and $u are the first argument's type: as it is, signed, and unsigned. Capitals are for the result's.
var templates = map[ir.Op]string{
	ir.OpAdd: "$0 + $1", ir.OpSub: "$0 - $1", ir.OpMul: "$0 * $1",
	ir.OpMulHighS: "mul_hi(($s)$0, ($s)$1)", ir.OpMulHighU: "mul_hi($0, $1)",
	ir.OpDivS: "($s)$0 / ($s)$1", ir.OpDivU: "$0 / $1", ir.OpRemU: "$0 % $1",
	ir.OpMinS: "($s)$0 < ($s)$1 ? $0 : $1", ir.OpMinU: "$0 < $1 ? $0 : $1",
	ir.OpMaxS: "($s)$0 < ($s)$1 ? $1 : $0", ir.OpMaxU: "$0 < $1 ? $1 : $0",
	ir.OpAnd: "$0 & $1", ir.OpOr: "$0 | $1", ir.OpXor: "$0 ^ $1",
	// OpenCL takes a count modulo the width.
	ir.OpShl: "$1 < $w ? $0 << $1 : 0", ir.OpShrU: "$1 < $w ? $0 >> $1 : 0", ir.OpShrS: "($s)$0 >> ($1 < $w ? $1 : $w - 1)",
	ir.OpOnesCount: "popcount($0)", ir.OpLeadingZeros: "clz($0)", ir.OpReverse: "reverse_$t($0)",
	ir.OpSignExtend: "(int)($0 << (32 - $a)) >> (32 - $a)",

	ir.OpFAdd: "$0 + $1", ir.OpFSub: "$0 - $1", ir.OpFMul: "$0 * $1", ir.OpFDiv: "$0 / $1", ir.OpFMA: "fma($0, $1, $2)",
	// Equal floats differ at most in the sign of zero.
	ir.OpFMin: "$0 < $1 ? $0 : $1 < $0 ? $1 : $0 == $1 ? as_$t(as_$u($0) | as_$u($1)) : $0 + $1",
	ir.OpFMax: "$0 > $1 ? $0 : $1 > $0 ? $1 : $0 == $1 ? as_$t(as_$u($0) & as_$u($1)) : $0 + $1",
	ir.OpFNeg: "as_$t(as_$u($0) ^ ($u)1 << ($w - 1))", ir.OpFAbs: "as_$t(as_$u($0) << 1 >> 1)",
	ir.OpSqrt: "sqrt($0)", ir.OpFloor: "floor($0)", ir.OpCeil: "ceil($0)", ir.OpTrunc: "trunc($0)", ir.OpRoundEven: "rint($0)",

	ir.OpEq: "$0 == $1", ir.OpLessS: "($s)$0 < ($s)$1", ir.OpLessU: "$0 < $1",
	ir.OpFEq: "$0 == $1", ir.OpFLess: "$0 < $1", ir.OpFLessEq: "$0 <= $1", ir.OpNot: "!$0", ir.OpSelect: "$0 ? $1 : $2",

	ir.OpNarrow: "$0", ir.OpExtendS: "(int)$0", ir.OpExtendU: "$0",
	// Intel's convert_uint_sat does not return 0 for NaN, nor does NVIDIA's convert_long_sat.
	ir.OpFloatToS: "$0 == $0 ? convert_$S_sat($0) : 0", ir.OpFloatToU: "$0 > 0 ? convert_$U_sat($0) : 0",
	ir.OpSToFloat: "($T)($s)$0", ir.OpUToFloat: "($T)$0", ir.OpFloatToFloat: "($T)$0",
	ir.OpToHalf: "to_half($0)", ir.OpFromHalf: "from_half($0)", ir.OpBitcast: "as_$T($0)",
	ir.OpAddress: "$0", ir.OpAssumeRange: "$0",

	ir.OpAsyncCommit: "1", ir.OpAsyncWait: "", // copies are synchronous
	ir.OpBarrier:  "BARRIER",
	ir.OpWarpSync: "sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)",
	ir.OpShuffle:  "sub_group_shuffle($1, $2 & (WARP - 1))", ir.OpBallot: "ballot($1) & $0", ir.OpMatch: "match($1) & $0",

	ir.OpPoll: "POLL(LOOP_STATUS)",
	ir.OpExit: "return",
}

var typeNames = [...]string{
	ir.Bool: "bool", ir.I32: "uint", ir.I64: "ulong", ir.F32: "float", ir.F64: "double", ir.Ptr: "ulong",
	ir.S8: "char", ir.U8: "uchar", ir.S16: "short", ir.U16: "ushort",
}

func signedName(t ir.Type) string { return map[int64]string{4: "int", 8: "long"}[t.Size()] }

// getPointerSpace returns the space of v if it is a C pointer, and else Generic.
func getPointerSpace(v *ir.Value) ir.Space {
	if v.Type != ir.Ptr {
		return ir.Generic
	}
	return map[ir.Op]ir.Space{
		ir.OpParam: ir.Global, ir.OpTable: ir.Global, ir.OpAllocShared: ir.Shared, ir.OpAllocPrivate: ir.Private, ir.OpArguments: ir.Argument,
	}[v.Root().Op]
}

func (p *printer) declare(v *ir.Value, prefix string) (name string) {
	typ := typeNames[v.Type]
	if home := getPointerSpace(v); home != ir.Generic {
		typ = spaces[home].qualifier + " uchar *"
	}
	name = fmt.Sprintf("%sv%d", prefix, v.ID)
	fmt.Fprintf(&p.variables, "\t%s %s;\n", typ, name)
	return name
}

// operand is v, as a number if it is a pointer.
func (p *printer) operand(v *ir.Value) string {
	switch home := getPointerSpace(v); home {
	case ir.Generic:
		return p.value(v)
	case ir.Global:
		return "(ulong)" + p.value(v)
	default:
		return fmt.Sprintf("(%s + (%s - %s))", spaces[home].tag, p.value(v), spaces[home].block)
	}
}

// value prints a leaf inline, so that it need not be kept across a barrier.
func (p *printer) value(v *ir.Value) string {
	switch v.Op {
	case ir.OpConst:
		return constant(v)
	case ir.OpParam:
		return p.param(v.Mem, v.Aux)
	case ir.OpArguments:
		return "arguments"
	case ir.OpTable:
		return fmt.Sprintf("(tables + %d)", p.tables[v.Aux])
	case ir.OpGlobalSize:
		return fmt.Sprintf("extent%d", v.Aux)
	case ir.OpGlobalID:
		return fmt.Sprint("POS", v.Aux)
	case ir.OpGroupID:
		return fmt.Sprint("(uint)GROUP", v.Aux)
	case ir.OpLocalID:
		return fmt.Sprint("(uint)LOCAL", v.Aux)
	}
	return fmt.Sprint("v", v.ID)
}

func constant(v *ir.Value) string {
	bits := fmt.Sprintf("%#xul", uint64(v.Aux))
	if v.Type.Size() < 8 {
		bits = fmt.Sprintf("%#xu", uint32(v.Aux))
	}
	if v.Type.IsFloat() {
		return fmt.Sprintf("as_%s(%s)", typeNames[v.Type], bits)
	}
	return bits
}

func (p *printer) param(mem ir.Type, offset int64) string {
	if !p.words[offset/8] { // a load that is conditional would not leave the loop over work-items
		p.words[offset/8] = true
		fmt.Fprintf(&p.loads, "\tconst ulong word%d = BLOCK.words[%[1]d];\n", offset/8)
	}
	for i, buffer := range p.kernel.Buffers {
		if mem == ir.Ptr && offset == buffer.Offset {
			p.used[i] = true
			return fmt.Sprintf("(buffer%d + word%d)", i, offset/8)
		}
	}
	switch bits := fmt.Sprintf("(word%d >> %d)", offset/8, offset%8*8); {
	case mem == ir.Ptr:
		return "(global uchar *)" + bits
	case mem.IsFloat():
		return fmt.Sprintf("as_%s((u%s)%s)", typeNames[mem], signedName(mem), bits)
	default:
		return fmt.Sprintf("(%s)(%s)%s", typeNames[mem.Register()], memName(mem), bits)
	}
}

func (p *printer) expression(v *ir.Value) string {
	template, known := templates[v.Op]
	switch inexact := v.Type == ir.F32 && !p.kernel.HasFloat32Division; {
	case v.Op == ir.OpAllocPrivate:
		return fmt.Sprint("own + ", v.Address)
	case v.Op == ir.OpAllocShared:
		return fmt.Sprint("shared + ", v.Address)
	case v.Op == ir.OpExtendU && (v.Args[0].Op == ir.OpLocalID || v.Args[0].Op == ir.OpGroupID):
		return strings.TrimPrefix(p.value(v.Args[0]), "(uint)")
	case v.Op == ir.OpAssumeAligned:
		return p.value(v.Args[0])
	case v.Op == ir.OpOffset:
		return fmt.Sprintf("%s + %s * %dul", p.value(v.Args[0]), p.operand(v.Args[1]), v.Aux)
	case v.Op == ir.OpFDiv && inexact: // double rounding through float64 is exact
		template = "(double)$0 / (double)$1"
	case v.Op == ir.OpSqrt && inexact:
		template = "sqrt((double)$0)"
	case !known:
		panic("opencl: no expression for " + v.Op.String())
	}
	return p.expand(template, v)
}

func (p *printer) expand(template string, v *ir.Value) string {
	var text strings.Builder
	for {
		literal, rest, found := strings.Cut(template, "$")
		if text.WriteString(literal); !found {
			return text.String()
		}
		text.WriteString(p.field(rest[0], v))
		template = rest[1:]
	}
}

func (p *printer) field(key byte, v *ir.Value) string {
	switch key {
	case '0', '1', '2':
		return p.operand(v.Args[key-'0'])
	case 'a':
		return fmt.Sprint(v.Aux)
	case 'w':
		return fmt.Sprint(v.Type.Bits())
	}
	t := v.Type
	if key >= 'a' {
		t, key = v.Args[0].Type, key-'a'+'A'
	}
	return map[byte]string{'T': typeNames[t], 'S': signedName(t), 'U': "u" + signedName(t)}[key]
}
