package ptx

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/lanes/lanes/internal/compiler/ir"
	"github.com/lanes/lanes/internal/compiler/target"
)

// In a template, ; separates instructions, and $ starts a field:
//
//	$d      the result             $0 $1 $2     an argument
//	$a      Aux                    $r           argument 1, in a register
//	$p      the scope and space of argument 0, and $@ its address
//	$o      an atomic's memory order
//	$h      the 16-bit float type that Aux selects
//	$s $u $b $t  the last argument's type, as typeName formats it; capitals for the result's
var templates = map[ir.Op]string{
	ir.OpAdd: "add.$s $d, $0, $1", ir.OpSub: "sub.$s $d, $0, $1", ir.OpMul: "mul.lo.$s $d, $0, $1",
	ir.OpMulHighS: "mul.hi.$s $d, $0, $1", ir.OpMulHighU: "mul.hi.$u $d, $0, $1",
	ir.OpDivS: "div.$s $d, $0, $1", ir.OpDivU: "div.$u $d, $0, $1", ir.OpRemU: "rem.$u $d, $0, $1",
	ir.OpMinS: "min.$s $d, $0, $1", ir.OpMinU: "min.$u $d, $0, $1",
	ir.OpMaxS: "max.$s $d, $0, $1", ir.OpMaxU: "max.$u $d, $0, $1",
	ir.OpAnd: "and.$b $d, $0, $1", ir.OpOr: "or.$b $d, $0, $1", ir.OpXor: "xor.$b $d, $0, $1",
	ir.OpShl: "shl.$B $d, $0, $1", ir.OpShrS: "shr.$S $d, $0, $1", ir.OpShrU: "shr.$U $d, $0, $1",
	ir.OpOnesCount: "popc.$b $d, $0", ir.OpLeadingZeros: "clz.$b $d, $0", ir.OpReverse: "brev.$b $d, $0",
	ir.OpSignExtend: "cvt.s32.s$a $d, $0",

	// Naming the rounding mode stops ptxas from fusing.
	ir.OpFAdd: "add.rn.$t $d, $0, $1", ir.OpFSub: "sub.rn.$t $d, $0, $1", ir.OpFMul: "mul.rn.$t $d, $0, $1",
	ir.OpFDiv: "div.rn.$t $d, $0, $1", ir.OpFMA: "fma.rn.$t $d, $0, $1, $2", ir.OpSqrt: "sqrt.rn.$t $d, $0",
	ir.OpFloor: "cvt.rmi.$t.$t $d, $0", ir.OpCeil: "cvt.rpi.$t.$t $d, $0",
	ir.OpTrunc: "cvt.rzi.$t.$t $d, $0", ir.OpRoundEven: "cvt.rni.$t.$t $d, $0",

	ir.OpEq: "setp.eq.$u $d, $0, $1", ir.OpLessS: "setp.lt.$s $d, $0, $1", ir.OpLessU: "setp.lt.$u $d, $0, $1",
	ir.OpFEq: "setp.eq.$t $d, $0, $1", ir.OpFLess: "setp.lt.$t $d, $0, $1", ir.OpFLessEq: "setp.le.$t $d, $0, $1",
	ir.OpNot: "not.pred $d, $0", ir.OpSelect: "selp.$t $d, $1, $2, $0",

	ir.OpNarrow: "cvt.u32.u64 $d, $0", ir.OpExtendS: "cvt.s64.s32 $d, $0", ir.OpExtendU: "cvt.u64.u32 $d, $0",
	ir.OpFloatToS: "cvt.rzi.$S.$t $d, $0", ir.OpFloatToU: "cvt.rzi.$U.$t $d, $0",
	ir.OpSToFloat: "cvt.rn.$T.$s $d, $0", ir.OpUToFloat: "cvt.rn.$T.$u $d, $0", ir.OpFloatToFloat: "cvt.rn.f32.f64 $d, $0",
	ir.OpBitcast: "mov.$b $d, $0", ir.OpAddress: "mov.$b $d, $0", ir.OpAssumeRange: "mov.$b $d, $0", ir.OpAssumeAligned: "mov.$b $d, $0",
	ir.OpOffset: "mad.lo.s64 $d, $1, $a, $0",

	ir.OpAtomicAdd:  "atom$o$p.add.$t $d, $@, $r",
	ir.OpAtomicMinS: "atom$o$p.min.$s $d, $@, $r", ir.OpAtomicMinU: "atom$o$p.min.$u $d, $@, $r",
	ir.OpAtomicMaxS: "atom$o$p.max.$s $d, $@, $r", ir.OpAtomicMaxU: "atom$o$p.max.$u $d, $@, $r",
	ir.OpAtomicAnd: "atom$o$p.and.$b $d, $@, $r", ir.OpAtomicOr: "atom$o$p.or.$b $d, $@, $r",
	ir.OpAtomicXor:         "atom$o$p.xor.$b $d, $@, $r",
	ir.OpAtomicHalfAdd:     "cvt.u16.u32 %th0, $r; atom$o$p.add.noftz.$h %th0, $@, %th0; cvt.u32.u16 $d, %th0",
	ir.OpAtomicSwap:        "atom$o$p.exch.$b $d, $@, $r",
	ir.OpAtomicCompareSwap: "atom$o$p.cas.$b $d, $@, $r, $2",
	ir.OpAtomicLoadRelaxed: "ld$o$p.$B $d, $@",
	ir.OpAtomicLoad:        "ld$o$p.$B $d, $@",
	ir.OpAtomicStore:       "st$o$p.$b $@, $r",

	ir.OpFromHalf: "cvt.u16.u32 %th0, $0; cvt.f32.f16 $d, %th0",
	ir.OpToHalf:   "cvt.rn.$h.f32 %th0, $0; cvt.u32.u16 $d, %th0",
	ir.OpHalfFMA:  "cvt.u16.u32 %th0, $0; cvt.u16.u32 %th1, $1; cvt.u16.u32 %th2, $2; fma.rn.$h %th0, %th0, %th1, %th2; cvt.u32.u16 $d, %th0",

	// The bar forms would be undefined for a diverged warp.
	ir.OpBarrier:      "barrier.sync 0",
	ir.OpBarrierCount: "mov.pred %tp0, 1; barrier.red.popc.u32 $d, 0, %tp0",
	ir.OpWarpSync:     narrowMask + "bar.warp.sync %tr0",
	ir.OpShuffle:      narrowMask + "shfl.sync.idx.b32 $d, $r, $2, 31, %tr0",
	ir.OpBallot:       narrowMask + "vote.sync.ballot.b32 %tr1, $1, %tr0; cvt.u64.u32 $d, %tr1",
	ir.OpMatch:        narrowMask + "match.any.sync.$b %tr1, $r, %tr0; cvt.u64.u32 $d, %tr1",

	ir.OpExit: "exit",
}

const (
	narrowMask = "cvt.u32.u64 %tr0, $0; "
	// Plain min and max drop a NaN, and a conversion returns 0 for NaN only if both types have 32 bits.
	propagateNaN = "; setp.nan.$t %tp0, $0, $1; @%tp0 add.rn.$t $d, $0, $1"
	zeroNaN      = "; setp.nan.$t %tp0, $0, $0; @%tp0 mov.$B $d, 0"
)

var reductions = map[ir.Op]string{
	ir.OpAdd: "add.s32", ir.OpMinS: "min.s32", ir.OpMinU: "min.u32", ir.OpMaxS: "max.s32", ir.OpMaxU: "max.u32",
	ir.OpAnd: "and.b32", ir.OpOr: "or.b32", ir.OpXor: "xor.b32",
}

// template returns the instructions for v, where they depend on more than its op.
func (p *printer) template(v *ir.Value) string {
	switch op, sign := v.Op, uint64(1)<<max(v.Type.Bits()-1, 0); {
	case op == ir.OpFNeg: // neg and abs cost nothing, but need not keep a NaN's bits. So only arithmetic reads their second register
		return fmt.Sprintf("xor.$b $d, $0, %#x; neg.$t %s, %s", sign, name(v, "n"), p.arithmeticOperand(v.Args[0]))
	case op == ir.OpFAbs:
		return fmt.Sprintf("and.$b $d, $0, %#x; abs.$t %s, %s", sign-1, name(v, "n"), p.arithmeticOperand(v.Args[0]))
	// These two are how ptxas itself rounds correctly, from sm_75 to sm_120, once it has tested the range.
	case op == ir.OpFDiv && v.Aux == ir.AssumeNormalRange:
		return "rcp.approx.ftz.f32 %tr0, $1; neg.f32 %tr1, %tr0; fma.rn.f32 %tr1, %tr1, $1, $0; fma.rn.f32 $d, %tr0, %tr1, %tr0"
	case op == ir.OpSqrt && v.Aux == ir.AssumeNormalRange:
		return "rsqrt.approx.ftz.f32 %tr0, $0; mul.rn.f32 %tr1, %tr0, $0; mul.rn.f32 %tr0, %tr0, 0f3F000000; " +
			"neg.f32 %tr2, %tr1; fma.rn.f32 %tr2, %tr2, %tr1, $0; fma.rn.f32 $d, %tr2, %tr0, %tr1"
	case op == ir.OpFMin || op == ir.OpFMax:
		if v.Type == ir.F32 && p.arch >= target.Ampere {
			return op.String()[1:] + ".NaN.f32 $d, $0, $1"
		}
		return op.String()[1:] + ".$t $d, $0, $1" + propagateNaN
	case (op == ir.OpFloatToS || op == ir.OpFloatToU) && (v.Type == ir.I64 || v.Args[0].Type == ir.F64):
		return templates[op] + zeroNaN
	case op == ir.OpFloatToFloat && v.Type == ir.F64:
		return "cvt.f64.f32 $d, $0"
	case op == ir.OpOffset && v.Args[1].Op == ir.OpExtendS && v.Aux <= math.MaxInt32:
		return "mad.wide.s32 $d, " + p.register(v.Args[1].Args[0]) + ", $a, $0"
	case op == ir.OpOffset && v.Args[1].Op == ir.OpExtendU && v.Aux <= math.MaxInt32:
		return "mad.wide.u32 $d, " + p.register(v.Args[1].Args[0]) + ", $a, $0"
	case op == ir.OpEq && v.Args[1].Is(0) && isSeventhBit(v.Args[0]):
		return fmt.Sprintf("setp.lt.$u $d, $0, %d", v.Args[0].Args[1].Aux/2+1)
	// ptxas may reconverge a warp for bar.sync as early as the end of a spin loop, where the lane that holds a lock
	// would wait for those that spin on it. An explicit reconvergence stays after the lock's release.
	case op == ir.OpBarrier && v.Aux != 0 && p.maySpin:
		return "bar.warp.sync 0xffffffff; bar.sync 0"
	case op == ir.OpBarrier && v.Aux != 0:
		return "bar.sync 0"
	case v.IsSequentiallyConsistent():
		return "fence.sc" + getScope(v) + "; " + templates[op]
	case op.IsApproximate():
		return p.getApproximateTemplate(v)
	case op == ir.OpWarpReduce:
		return narrowMask + "redux.sync." + reductions[ir.Op(v.Aux)] + " $d, $r, %tr0"
	case templates[op] == "":
		panic("ptx: no instruction for " + op.String())
	}
	return templates[v.Op]
}

var halfTypes = map[int64]string{5: "f16", 8: "bf16"} // by exponent width

func getScope(atomic *ir.Value) string {
	if atomic.Space == ir.Shared {
		return ".cta"
	}
	return ".gpu"
}

// getOrder follows the PTX atomics ABI, in which the fence.sc before a sequentially consistent atomic is also its release.
func getOrder(atomic *ir.Value) string {
	order := atomic.Order()
	if atomic.IsSequentiallyConsistent() {
		order &^= ir.Release
	}
	return [...]string{ir.Relaxed: ".relaxed", ir.Acquire: ".acquire", ir.Release: ".release", ir.AcquireRelease: ".acq_rel"}[order]
}

// isSeventhBit reports whether v keeps only that bit of some byte. ptxas 13.0 makes tests of a byte's first seven bits one
// instruction, which takes every predicate register, and from sm_90 on it may then fail. So that test is printed as an unsigned comparison.
func isSeventhBit(v *ir.Value) bool {
	if v.Op != ir.OpAnd || !v.Args[1].IsConst() {
		return false
	}
	mask := uint64(v.Args[1].Aux)
	return bits.OnesCount64(mask) == 1 && bits.TrailingZeros64(mask)%8 == 6
}

func (p *printer) expand(template string, v *ir.Value) {
	for instruction := range strings.SplitSeq(template, "; ") {
		var text strings.Builder
		for {
			literal, rest, found := strings.Cut(instruction, "$")
			if text.WriteString(literal); !found {
				break
			}
			text.WriteString(p.field(rest[0], v))
			instruction = rest[1:]
		}
		p.line("%s", text.String())
	}
}

func (p *printer) field(key byte, v *ir.Value) string {
	switch key {
	case 'd':
		return name(v, "")
	case '0', '1', '2':
		if v.Op.IsFloatArithmetic() || v.Op.IsApproximate() || v.Op.IsComparison() {
			return p.arithmeticOperand(v.Args[key-'0'])
		}
		return p.operand(v.Args[key-'0'])
	case 'r':
		return p.register(v.Args[1])
	case 'a':
		return strconv.FormatInt(v.Aux, 10)
	case 'p':
		return getScope(v) + spaces[v.Space]
	case 'o':
		return getOrder(v)
	case 'h':
		return halfTypes[v.Aux]
	case '@':
		return p.address(v.Args[0])
	case 'S', 'U', 'B', 'T':
		return typeName(key-'A'+'a', v.Type)
	}
	return typeName(key, v.Args[len(v.Args)-1].Type)
}
