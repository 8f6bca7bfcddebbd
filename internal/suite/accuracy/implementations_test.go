package accuracy_test

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/lanes/lanes/half"
	"github.com/lanes/lanes/internal/math/mpfr"
	"github.com/lanes/lanes/internal/suite/accuracy"
	"github.com/lanes/lanes/ulp"
)

// docs/accuracy.md states this digest. The math suite compares the other devices with go.
func TestDigestIsReproducible(t *testing.T) {
	const expected = "7882cc2c52d3fcac"
	if os.Getenv("CI") == "" {
		t.Skip("it compiles each function for each type, so it runs only with CI set")
	}
	device, all := newGoQueue(t).Device(), fnv.New64a()
	for _, typ := range []string{"f16", "bf16", "f32", "f64"} {
		for _, f := range accuracy.All() {
			sweep, _ := accuracy.Request{Library: "lanes", Samples: 4096, Seed: 1}.Sweep(typ, f.Name)
			r, err := sweep.Run(t.Context(), device, func(float64) {})
			if _, _ = all.Write([]byte(r.Digest)); err != nil || r.Status == accuracy.Fail {
				t.Error(sweep, r.Reason, err)
			}
		}
	}
	if actual := fmt.Sprintf("%016x", all.Sum64()); actual != expected {
		t.Errorf("digest is %s, expected %s", actual, expected)
	}
}

// checkNearTies compares with MPFR the results near a rounding tie, which a sweep's reference cannot decide.
func checkNearTies[T interface {
	ulp.Float
	comparable
}](t *testing.T, fromBits func(uint16) T) (count int) {
	for _, f := range accuracy.Functions {
		implementation := accuracy.GetImplementation[T](f.Name)
		for bits := range 1 << 16 {
			x := fromBits(uint16(bits))
			near := f.Reference.At(ulp.Widen(x))
			y := math.Ldexp(near.Hi, near.Exp)
			if math.IsNaN(y) || ulp.Nearest[T](y*(1-1e-7)) == ulp.Nearest[T](y*(1+1e-7)) {
				continue
			}
			y, side := mpfr.Eval(f.Name, 256, ulp.Widen(x)).Float64()
			if count++; implementation.Apply(x) != ulp.Nearest[T](math.Nextafter(y, y-float64(side)*math.Abs(y))) {
				t.Errorf("%s(%v) is %v, for %x", f.Name, x, implementation.Apply(x), y)
			}
		}
	}
	return count
}

func TestHalvesRoundNearTiesCorrectly(t *testing.T) {
	if requireMPFR(t); testing.Short() {
		t.Skip("-short: the test evaluates every 16-bit input")
	}
	if count := checkNearTies(t, half.FromBits) + checkNearTies(t, half.BFromBits); count < 10 {
		t.Errorf("only %d near ties", count)
	}
}

type binaryReference interface {
	Arguments(input float64) (x, y float64)
	Exact(x, y float64) ulp.Exact
}

func compareBinaryWithMPFR[T float32 | float64](t *testing.T, tolerance float64) {
	random := rand.New(rand.NewPCG(5, 6))
	for name, mpfrName := range map[string]string{"pow": "pow", "atan2": "atan2", "hypot": "hypot", "mod": "fmod"} {
		f := accuracy.LookUpBinary[T](name).(binaryReference)
		for i := range 2000 {
			input := []float64{math.Float64frombits(random.Uint64()), float64(math.Float32frombits(random.Uint32())), 1 + math.Ldexp(random.NormFloat64(), -i%50)}[i%3]
			x, y := f.Arguments(float64(T(input)))
			expected, actual := mpfr.Eval(mpfrName, 256, x, y), f.Exact(x, y)
			difference := new(big.Float).SetPrec(256).SetFloat64(actual.Hi)
			difference.SetMantExp(difference.Add(difference, big.NewFloat(actual.Lo)), actual.Exp).Sub(difference, expected)
			if exponent := expected.MantExp(nil); difference.Sign() != 0 && max(exponent, -exponent) < 1200 && math.Ldexp(1, difference.MantExp(nil)-exponent) > tolerance {
				t.Fatalf("%s(%x, %x): actual %v, expected %v", name, x, y, actual, expected)
			}
		}
	}
}

func TestBinaryReferencesAgreeWithMPFR(t *testing.T) {
	requireMPFR(t)
	compareBinaryWithMPFR[float32](t, 0x1p-41)
	compareBinaryWithMPFR[float64](t, 0x1p-70)
}
