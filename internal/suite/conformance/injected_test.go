package conformance_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/compiler/ir"
	"github.com/lanes/lanes/internal/runtime/driver"
	"github.com/lanes/lanes/internal/runtime/driver/faultinject"
	"github.com/lanes/lanes/internal/suite/conformance"
)

type shortCopies struct{ driver.Stream }

func (s shortCopies) Copy(sequence uint64, dst, src driver.Span) error {
	dst.Size, src.Size = dst.Size-1, src.Size-1
	return s.Stream.Copy(sequence, dst, src)
}

type noZeroing struct{ driver.Stream }

func (noZeroing) Zero(uint64, driver.Span) error { return nil }

func skipKernels(name string) faultinject.Faults {
	return faultinject.OnLaunch(func(l *driver.Launch, launch func() error) error {
		if strings.Contains(l.KernelType.String(), name) {
			return nil
		}
		return launch()
	})
}

// changeEach applies change to every value with this op.
func changeEach(op ir.Op, change func(*ir.Value)) faultinject.Faults {
	return faultinject.Faults{Load: func(k *ir.Kernel) {
		for v := range k.Body.All() {
			if v.Op == op {
				change(v)
			}
		}
	}}
}

func findTest(name string) conformance.Test {
	tests := conformance.Tests(conformance.Quick)
	return tests[slices.IndexFunc(tests, func(test conformance.Test) bool { return test.Name == name })]
}

// expectDetected runs the named test on a device with faults. It must fail on a result, and not by a panic or a compile error.
func expectDetected(t *testing.T, name string, faults faultinject.Faults) {
	t.Helper()
	result := findTest(name).Run(t.Context(), faultinject.Open(t, faults), quickSettings)
	t.Logf("%s: %.200q", name, result.Reason)
	if result.Status != conformance.Fail || strings.HasPrefix(result.Reason, "panic") || strings.Contains(result.Reason, "compiling ") {
		t.Errorf("%s: actual %s (%s), expected a failed check", name, result.Status, result.Reason)
	}
}

func TestInjectedFaultsAreDetected(t *testing.T) {
	for _, c := range []struct {
		fault, test string
		faults      faultinject.Faults
	}{
		{"min is max", "language/operators/float32", faultinject.Miscompile(ir.OpFMin, ir.OpFMax)},
		{"<= is <", "language/operators/float64", faultinject.Miscompile(ir.OpFLessEq, ir.OpFLess)},
		{"unsigned converts as signed", "language/conversions/uint64", faultinject.Miscompile(ir.OpUToFloat, ir.OpSToFloat)},
		{"a fault reports the next line", "language/fault/index", changeEach(ir.OpCheck, func(v *ir.Value) {
			moved := *v.Pos
			moved.Line++
			v.Pos = &moved
		})},
		{"copies lose a byte", "buffers/float64/patterns", faultinject.Faults{Stream: func(s driver.Stream) driver.Stream { return shortCopies{s} }}},
		{"reused memory is not zeroed", "buffers/int32/patterns", faultinject.Faults{Stream: func(s driver.Stream) driver.Stream { return noZeroing{s} }}},
		{"short ranges are not copied", "copy/struct/1-32", skipKernels("smallRangeCopy")},
		{"long ranges are not copied", "copy/int64/67108864-67108864", skipKernels("largeRangeCopy")},
		{"the edges of byte ranges are not copied", "copy/byte/1-32", skipKernels("smallRangeVectorCopy")},
		{"the comparison does not run", "copy/damage-is-seen", skipKernels("mismatchKernel")},
		{"the hardware's sum is an or", "warp/sum/uint64", changeEach(ir.OpWarpReduce, func(v *ir.Value) { v.Aux = int64(ir.OpOr) })},
		{"a shuffle reads another lane", "warp/sum/float32", changeEach(ir.OpShuffle, func(v *ir.Value) { v.Args[2] = v.Args[1] })},
		{"barriers do not wait", "warp/group/reduce-scan-broadcast", faultinject.Miscompile(ir.OpBarrier, ir.OpBlock)},
		{"unsigned atomics have a sign", "warp/atomics/uint32", faultinject.Miscompile(ir.OpAtomicMaxU, ir.OpAtomicMaxS)},
		{"arguments are not compared", "async/misuse/lengths-disagree", faultinject.Miscompile(ir.OpAssertUniform, ir.OpBlock)},
		{"wide copies lose half", "async/4xfloat32", changeEach(ir.OpAsyncCopy, func(v *ir.Value) { v.Aux = min(v.Aux, 8) })},
		{"waits do not wait", "async/pipeline", faultinject.Miscompile(ir.OpAsyncWait, ir.OpBlock)},
		{"Float16 rounds as BFloat16", "math/Float16/ties", changeEach(ir.OpToHalf, func(v *ir.Value) { v.Aux = 8 })},
		{"the error kernel does not run", "math/planted-error", skipKernels("errorKernel")},
		{"an approximate sine is a cosine", "math/approx/sin", faultinject.Miscompile(ir.OpApproxSin, ir.OpApproxCos)},
		{"an approximate reciprocal is a reciprocal square root", "math/approx/reciprocal", faultinject.Miscompile(ir.OpApproxReciprocal, ir.OpApproxRsqrt)},
		{"a fused product is rounded", "math/exp/f32", changeEach(ir.OpFMA, func(v *ir.Value) { v.Op, v.Args = ir.OpFMul, v.Args[:2] })},
		{"a remainder is a quotient", "math/edges-of-f64", faultinject.Miscompile(ir.OpRemU, ir.OpDivU)},
		{"lanes sum the wrong neighbours", "algo/reduce/float32", changeEach(ir.OpShuffle, func(v *ir.Value) { v.Args[2] = v.Args[1] })},
		{"a sort leaves its result in the alternate buffer", "algo/sort/uint32", skipKernels("copyBack")},
		{"all groups acquire the same tile index", "algo/select", faultinject.Miscompile(ir.OpAtomicAdd, ir.OpAtomicAnd)},
		{"no kernel runs", "copy/int64/0-16", skipKernels("")},
	} {
		t.Run(c.fault, func(t *testing.T) {
			expectDetected(t, c.test, c.faults)
		})
	}
}

func TestInjectedFaultsAreDetectedInMachineCode(t *testing.T) {
	if err := lanes.Unavailable()["cpu"]; err != nil {
		t.Skip(err)
	}
	for test, faults := range map[string]faultinject.Faults{
		"language/operators/float32":       faultinject.Miscompile(ir.OpFMin, ir.OpFMax),
		"language/conversions/uint64":      faultinject.Miscompile(ir.OpUToFloat, ir.OpSToFloat),
		"warp/group/reduce-scan-broadcast": faultinject.Miscompile(ir.OpBarrier, ir.OpAssertUniform),
		"warp/atomics/uint32":              faultinject.Miscompile(ir.OpAtomicMaxU, ir.OpAtomicMaxS),
	} {
		faults.OnCPU = true
		expectDetected(t, test, faults)
	}
}

func TestInsufficientMemoryIsSkipped(t *testing.T) {
	device := faultinject.Open(t, faultinject.Faults{Info: func(info *driver.Info) { info.Memory = 64 << 10 }})
	result := findTest("copy/one-huge-range").Run(t.Context(), device, quickSettings)
	if result.Status != conformance.Skip || !strings.Contains(result.Reason, "out of device memory") {
		t.Errorf("actual %s (%s), expected a skip for lack of memory", result.Status, result.Reason)
	}
}
