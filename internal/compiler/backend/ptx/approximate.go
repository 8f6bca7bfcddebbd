package ptx

import (
	"slices"

	"github.com/lanes/lanes/internal/compiler/ir"
)

var approximateInstructions = map[ir.Op]string{
	ir.OpApproxExp2: "ex2.approx.ftz", ir.OpApproxLog2: "lg2.approx.ftz", ir.OpApproxRsqrt: "rsqrt.approx.ftz",
	ir.OpApproxReciprocal: "rcp.approx.ftz", ir.OpApproxTanh: "tanh.approx", ir.OpApproxSin: "sin.approx.ftz", ir.OpApproxCos: "cos.approx.ftz",
}

// getApproximateTemplate returns the instructions for v, an approximate op.
//
// ptxas folds these instructions on the host, with other results than the hardware's, and it finds constants of its own by
// unrolling loops and forwarding stores. So an operand that may become constant is XORed with a zero that ptxas cannot
// know: the lowest bit of an aligned address.
func (p *printer) getApproximateTemplate(v *ir.Value) string {
	if v.Op == ir.OpApproxTanh {
		p.version = max(p.version, "7.0")
	}
	if p.opaqueFloats == nil {
		p.opaqueFloats = findOpaqueFloats(p.kernel)
	}
	instruction := approximateInstructions[v.Op] + ".f32 $d, "
	if isOpaque(p.opaqueFloats, v.Args[0]) {
		return instruction + "$0"
	}
	return loadStatusParameter + "cvt.u32.u64 %tr0, %td0; and.b32 %tr0, %tr0, 1; mov.b32 %tr1, $0; xor.b32 %tr0, %tr0, %tr1; " + instruction + "%tr0"
}

// findOpaqueFloats returns floats of k that are constant on no path: those that read-only memory supplies, the results of
// approximate ops, and arithmetic on any of these.
func findOpaqueFloats(k *ir.Kernel) map[*ir.Value]bool {
	opaque := map[*ir.Value]bool{}
	for v := range k.Body.All() {
		switch {
		case v.Op == ir.OpLoadVector:
			for _, result := range v.Results {
				opaque[result] = v.ReadOnly
			}
		case v.Op == ir.OpLoad:
			opaque[v] = v.ReadOnly
		case v.Op.IsApproximate():
			opaque[v] = true
		case v.Op.IsFloatArithmetic() || v.Op == ir.OpFNeg || v.Op == ir.OpFAbs || v.Op == ir.OpFloatToFloat:
			opaque[v] = slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return isOpaque(opaque, arg) })
		}
	}
	return opaque
}

func isOpaque(opaque map[*ir.Value]bool, v *ir.Value) bool { return v.Op == ir.OpParam || opaque[v] }
