package accuracy_test

import (
	"cmp"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/math/mpfr"
	"github.com/lanes/lanes/internal/suite/accuracy"
	"github.com/lanes/lanes/ulp"
)

func newGoQueue(t *testing.T) *lanes.Queue {
	t.Setenv("LANES_DUMP", "") // the math suite dumps a kernel with each implementation and reference
	device, err := lanes.Open("go")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = device.Close() })
	return device.Queue(t.Context())
}

func requireMPFR(t *testing.T) {
	if err := mpfr.CheckAvailable(); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

// generateInputs returns special values, seeded values of all magnitudes, the neighbours of each zero of lgamma, and the
// hard cases in the directory $LANES_HARD_CASES. $LANES_MANY_TRIALS multiplies the number of seeded values by 100.
func generateInputs[T float32 | float64](t *testing.T, function string) (inputs []T) {
	random, n := rand.New(rand.NewPCG(1, 2)), 25
	if os.Getenv("CI") != "" {
		n = 100
	}
	if os.Getenv("LANES_MANY_TRIALS") != "" {
		n *= 100
	}
	special := ulp.Special[T]()
	inputs = append(inputs, 0, T(math.Copysign(0, -1)), 1, -1, 2, 3, 8, 100, T(math.Inf(1)), T(math.Inf(-1)), T(math.NaN()), 0x1p-30, -0x1p-30, 0x1p-100, -0x1p-100)
	for range n {
		small := math.Ldexp(random.Float64()-0.5, -random.IntN(60))
		inputs = append(inputs, special[random.IntN(len(special))], T(math.Float64frombits(random.Uint64())), T(math.Float32frombits(random.Uint32())),
			T(small), T(math.Copysign(1, small)-small), T(math.Ldexp(random.Float64()-0.5, random.IntN(12))))
	}
	for pole := -2.0; function == "lgamma" && pole > -20; pole-- {
		for _, end := range []float64{pole, pole - 1} {
			middle := pole - 0.6
			for range 60 {
				x := (end + middle) / 2
				if y, _ := mpfr.Eval(function, 64, x).Float64(); y > 0 {
					end = x
				} else {
					middle = x
				}
				inputs = append(inputs, T(x))
			}
		}
	}
	if directory := os.Getenv("LANES_HARD_CASES"); directory != "" {
		hard, err := accuracy.ReadInputs[T](accuracy.Inputs{Path: directory, BothSigns: true}, function)
		if inputs = append(inputs, hard...); err != nil {
			t.Log(err)
		}
	}
	return inputs
}

// evaluateWithMPFR returns a reference value whose Lo is zero only if Hi is exact.
func evaluateWithMPFR(function string, x float64) ulp.Exact {
	y := mpfr.Eval(function, 256, x)
	if y == nil {
		return ulp.Exact{Hi: math.NaN()}
	}
	if _, exponent := math.Frexp(x); exponent < -60 && !y.IsInf() && y.MinPrec() == 1 {
		y = mpfr.Eval(function, 2400, x)
	}
	mantissa := new(big.Float)
	exponent := y.MantExp(mantissa)
	hi, _ := mantissa.Float64()
	if y.IsInf() {
		return ulp.Exact{Hi: hi}
	}
	lo, _ := mantissa.Sub(mantissa, big.NewFloat(hi)).Float64()
	if lo == 0 && mantissa.Sign() != 0 {
		lo = float64(mantissa.Sign()) * math.SmallestNonzeroFloat64
	}
	return ulp.Exact{Hi: hi, Lo: lo, Exp: exponent}
}

// compareWithMPFR measures the error of a float a few ULPs from the exact result, against both reference and MPFR, and
// returns the largest difference. This also detects a reference on the wrong side of a power of two.
func compareWithMPFR[T float32 | float64](t *testing.T, q *lanes.Queue, function string, reference ulp.Reference) (worst float64) {
	one := lanes.Alloc[T](q, 1)
	for _, x := range generateInputs[T](t, function) {
		expected := evaluateWithMPFR(function, float64(x))
		actual := T(math.Ldexp(expected.Hi, expected.Exp))
		actual += actual * T(map[bool]float64{true: 0x1p-22, false: 0x1p-51}[float64(T(0.1)) != 0.1])
		one.Write(q, []T{x})
		var results [2]ulp.Result
		for i, r := range []ulp.Reference{reference, ulp.ReferenceOnHost(func(float64) ulp.Exact { return expected })} {
			report, err := ulp.Sweep(q, one, ulp.OnHost(func(T) T { return actual }), r)
			if results[i] = report.Worst; err != nil {
				t.Fatal(err)
			} else if report.Failed > 0 {
				results[i] = report.WorstFailure
			}
		}
		if worst = max(worst, math.Abs(results[0].ULP-results[1].ULP)); results[0].Mistake != results[1].Mistake || !(worst <= 1e-5) {
			t.Logf("%s as %T: the reference finds %v, and MPFR %v", function, x, results[0], results[1])
			return math.Inf(1)
		}
	}
	return worst
}

func TestReferencesAgreeWithMPFR(t *testing.T) {
	requireMPFR(t)
	q := newGoQueue(t)
	isSampled := testing.Short() || cmp.Or(os.Getenv("CI"), os.Getenv("LANES_MANY_TRIALS"), os.Getenv("LANES_HARD_CASES")) == ""
	for i, f := range accuracy.Functions {
		if isSampled && i%8 != 0 {
			continue
		}
		narrow, wide := compareWithMPFR[float32](t, q, f.Name, f.Reference), compareWithMPFR[float64](t, q, f.Name, f.Reference)
		if t.Logf("%s: %.1e ULP of float32, %.1e of float64", f.Name, narrow, wide); max(narrow, wide) > 1e-5 {
			t.Errorf("the reference for %s differs from MPFR", f.Name)
		}
	}
}

func TestInaccurateReferenceIsDetected(t *testing.T) {
	requireMPFR(t)
	shortLo := ulp.ReferenceOnHost(func(x float64) ulp.Exact {
		y := ulp.Sin.At(x)
		y.Lo *= 0.999
		return y
	})
	if compareWithMPFR[float64](t, newGoQueue(t), "sin", shortLo) <= 1e-5 {
		t.Error("a reference with a 0.1% error in Lo agrees with MPFR")
	}
}
