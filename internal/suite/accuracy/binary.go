package accuracy

import (
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/lanes/lanes/internal/math/reference"
	"github.com/lanes/lanes/math32"
	"github.com/lanes/lanes/math64"
	"github.com/lanes/lanes/op"
	"github.com/lanes/lanes/ulp"
)

// A binary function is swept as a unary one: the second argument is derived from a hash of the first.

// All returns Functions, followed by the binary functions.
func All() []Function {
	all := slices.Clone(Functions)
	for _, name := range []string{"pow", "atan2", "hypot", "mod"} {
		all = append(all, Function{Name: name})
	}
	return all
}

type float interface{ float32 | float64 }

type binary[T float] interface {
	Arguments(input float64) (x, y float64)
	Compute(x, y T) T
	Exact(x, y float64) ulp.Exact
}

// binarySweep is a binary function for any float type. The half types have no implementation of it.
type binarySweep[T ulp.Float] interface {
	Arguments(input float64) (x, y float64)
	GetImplementation() op.Func[T, T]
	GetReference() ulp.Reference
	FindSubject(library string) (ulp.Subject[T, T], error)
}

func findBinary[T ulp.Float](name string) binarySweep[T] {
	for _, candidate := range []any{LookUpBinary[float32](name), LookUpBinary[float64](name)} {
		if found, ok := candidate.(binarySweep[T]); ok {
			return found
		}
	}
	return nil
}

// LookUpBinary returns the binary function with this name, or nil.
func LookUpBinary[T float](name string) any {
	return map[string]any{
		"pow": binaryFunction[T]{pow[T]{}, math.Pow}, "atan2": binaryFunction[T]{atan2[T]{}, math.Atan2},
		"hypot": binaryFunction[T]{hypot[T]{}, math.Hypot}, "mod": binaryFunction[T]{mod[T]{}, math.Mod},
	}[name]
}

type binaryFunction[T float] struct {
	binary[T]
	goFunction func(x, y float64) float64
}

func (p binaryFunction[T]) GetImplementation() op.Func[T, T] {
	return binaryImplementation[T]{p.binary}
}

func (p binaryFunction[T]) GetReference() ulp.Reference {
	return ulp.ReferenceOnDevice(binaryReference[T]{p.binary})
}

func (p binaryFunction[T]) FindSubject(library string) (subject ulp.Subject[T, T], err error) {
	switch library {
	case "lanes":
		subject = ulp.OnDevice(p.GetImplementation())
	case "go":
		subject = ulp.OnHost(func(input T) T { return T(p.goFunction(p.Arguments(float64(input)))) })
	default:
		err = fmt.Errorf("%w: binary functions require --lib lanes or go, got %q", ulp.ErrNoFunction, library)
	}
	return subject, err
}

type binaryImplementation[T float] struct{ f binary[T] }

func (p binaryImplementation[T]) Apply(input T) T {
	x, y := p.f.Arguments(float64(input))
	return p.f.Compute(T(x), T(y))
}

type binaryReference[T float] struct{ f binary[T] }

func (p binaryReference[T]) Apply(input float64) ulp.Exact { return p.f.Exact(p.f.Arguments(input)) }

func finiteNonzeroOr(x, otherwise float64) float64 {
	if x != 0 && math.Abs(x) <= math.MaxFloat64 {
		return x
	}
	return otherwise
}

// hashInput hashes the bits of x to a number in [-1, 1] and 12 further bits.
func hashInput(x float64) (signed float64, more uint64) {
	bits := math.Float64bits(x)
	for range 3 {
		bits = (bits ^ bits>>31) * 0x9e3779b97f4a7c15
	}
	return float64(float64(int64(bits)) * 0x1p-63), bits >> 4 & 0xfff
}

// nearbyArguments derives a y that is usually close to x in magnitude, and always within a factor of 2^±64.
type nearbyArguments[T float] struct{ _ [0]T }

func (nearbyArguments[T]) Arguments(input float64) (x, y float64) {
	x = finiteNonzeroOr(input, 1.5)
	signed, more := hashInput(x)
	exponent := (int64(more&127) - 64) >> (more >> 7 & 3 * 2)
	return x, finiteNonzeroOr(float64(T(x*(signed+math.Copysign(1, signed))*math.Float64frombits(uint64(exponent+1023)<<52))), x)
}

func dispatchBySize[T float](x, y T, of32 func(x, y float32) float32, of64 func(x, y float64) float64) T {
	if unsafe.Sizeof(x) == 4 {
		return T(of32(float32(x), float32(y)))
	}
	return T(of64(float64(x), float64(y)))
}

type (
	pow[T float]   struct{}
	atan2[T float] struct{ nearbyArguments[T] }
	hypot[T float] struct{ nearbyArguments[T] }
	mod[T float]   struct{ nearbyArguments[T] }
)

// Arguments derives a y such that x^y ranges from underflow to overflow.
func (pow[T]) Arguments(input float64) (x, y float64) {
	x = finiteNonzeroOr(input, 1.5)
	signed, _ := hashInput(x)
	maxExponent := 150.0
	if unsafe.Sizeof(T(0)) == 8 {
		maxExponent = 1100
	}
	roughLog2 := float64(int64(math.Float64bits(math.Abs(x)))-1023<<52) * 0x1p-52
	if y = float64(T(signed * maxExponent / finiteNonzeroOr(roughLog2, 1))); x < 0 {
		y = math.Ceil(y)
	}
	return x, finiteNonzeroOr(y, 3)
}

func (pow[T]) Compute(x, y T) T   { return dispatchBySize(x, y, math32.Pow, math64.Pow) }
func (atan2[T]) Compute(x, y T) T { return dispatchBySize(x, y, math32.Atan2, math64.Atan2) }
func (hypot[T]) Compute(x, y T) T { return dispatchBySize(x, y, math32.Hypot, math64.Hypot) }
func (mod[T]) Compute(x, y T) T   { return dispatchBySize(x, y, math32.Mod, math64.Mod) }

func (pow[T]) Exact(x, y float64) ulp.Exact   { return reference.Pow[T](x, y) }
func (atan2[T]) Exact(x, y float64) ulp.Exact { return reference.Atan2[T](x, y) }
func (hypot[T]) Exact(x, y float64) ulp.Exact { return reference.Hypot[T](x, y) }
func (mod[T]) Exact(x, y float64) ulp.Exact   { return reference.Mod[T](x, y) }
