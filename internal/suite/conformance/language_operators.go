package conformance

import (
	"math"
	"math/bits"
	"slices"

	"github.com/lanes/lanes/op"
)

func listOperatorTests() []Test {
	return slices.Concat(
		listIntegerTests(),
		[]Test{
			newLanguageTest("operators/float32", floatOperators[float32]{}, listEdgePairs[float32, float32]),
			newLanguageTest("operators/float64", floatOperators[float64]{}, listEdgePairs[float64, float64]),
			newLanguageTest("operators/bool", boolOperators{}, listEdgePairs[int8, int8]),
			newLanguageTest("math/float32", exactMath[float32]{}, listEdgePairs[float32, float32]),
			newLanguageTest("math/float64", exactMath[float64]{}, listEdgePairs[float64, float64]),
			newLanguageTest("math/constants", mathConstants{}, listEdgeValues[int8]),
			newLanguageTest("math/bits", bitFunctions{}, listEdgePairs[uint64, uint64]),
			{"language/known-values", func(e *env) error {
				operands := knownOperands{2, 32, -8, 40, 1, 1 << 32, math.MinInt32, -1, math.NaN(), 1 + 0x1p-12, -(1 + 0x1p-11)}
				return compareWithHost(e, knownValues{}, []knownOperands{operands}, func(knownOperands) knownResults {
					return knownResults{[5]int64{0, -1, 0, math.MinInt32, 0}, [3]bool{false, true, true}, 0x1p-24}
				})
			}},
			{"language/no-fusing", func(e *env) error {
				if e.info.Kind == "go" {
					return skipError("the Go compiler may fuse a multiply and an add")
				}
				return compareWithHost(e, multiplyAdd{}, [][2]float32{{1 + 0x1p-12, -(1 + 0x1p-11)}}, func([2]float32) float32 { return 0 })
			}},
		})
}

// listIntegerTests is not generic, since Go would then compile each kernel and Buffer of a composite type twice.
func listIntegerTests() []Test {
	return []Test{
		newLanguageTest("operators/int8", integerOperators[int8]{}, listEdgePairs[int8, int8]), newLanguageTest("shifts/int8", shifts[int8]{}, listEdgePairs[int8, uint64]),
		newLanguageTest("constants/int8", withConstants[int8]{}, listEdgeValues[int8]), newLanguageTest("ranges/int8", narrowable[int8]{}, listEdgePairs[int8, int8]),
		newLanguageTest("operators/int16", integerOperators[int16]{}, listEdgePairs[int16, int16]), newLanguageTest("shifts/int16", shifts[int16]{}, listEdgePairs[int16, uint64]),
		newLanguageTest("constants/int16", withConstants[int16]{}, listEdgeValues[int16]), newLanguageTest("ranges/int16", narrowable[int16]{}, listEdgePairs[int16, int16]),
		newLanguageTest("operators/int32", integerOperators[int32]{}, listEdgePairs[int32, int32]), newLanguageTest("shifts/int32", shifts[int32]{}, listEdgePairs[int32, uint64]),
		newLanguageTest("constants/int32", withConstants[int32]{}, listEdgeValues[int32]), newLanguageTest("ranges/int32", narrowable[int32]{}, listEdgePairs[int32, int32]),
		newLanguageTest("operators/int64", integerOperators[int64]{}, listEdgePairs[int64, int64]), newLanguageTest("shifts/int64", shifts[int64]{}, listEdgePairs[int64, uint64]),
		newLanguageTest("constants/int64", withConstants[int64]{}, listEdgeValues[int64]), newLanguageTest("ranges/int64", narrowable[int64]{}, listEdgePairs[int64, int64]),
		newLanguageTest("operators/int", integerOperators[int]{}, listEdgePairs[int, int]), newLanguageTest("shifts/int", shifts[int]{}, listEdgePairs[int, uint64]),
		newLanguageTest("constants/int", withConstants[int]{}, listEdgeValues[int]), newLanguageTest("ranges/int", narrowable[int]{}, listEdgePairs[int, int]),
		newLanguageTest("operators/uint8", integerOperators[uint8]{}, listEdgePairs[uint8, uint8]), newLanguageTest("shifts/uint8", shifts[uint8]{}, listEdgePairs[uint8, uint64]),
		newLanguageTest("constants/uint8", withConstants[uint8]{}, listEdgeValues[uint8]), newLanguageTest("ranges/uint8", narrowable[uint8]{}, listEdgePairs[uint8, uint8]),
		newLanguageTest("operators/uint16", integerOperators[uint16]{}, listEdgePairs[uint16, uint16]), newLanguageTest("shifts/uint16", shifts[uint16]{}, listEdgePairs[uint16, uint64]),
		newLanguageTest("constants/uint16", withConstants[uint16]{}, listEdgeValues[uint16]), newLanguageTest("ranges/uint16", narrowable[uint16]{}, listEdgePairs[uint16, uint16]),
		newLanguageTest("operators/uint32", integerOperators[uint32]{}, listEdgePairs[uint32, uint32]), newLanguageTest("shifts/uint32", shifts[uint32]{}, listEdgePairs[uint32, uint64]),
		newLanguageTest("constants/uint32", withConstants[uint32]{}, listEdgeValues[uint32]), newLanguageTest("ranges/uint32", narrowable[uint32]{}, listEdgePairs[uint32, uint32]),
		newLanguageTest("operators/uint64", integerOperators[uint64]{}, listEdgePairs[uint64, uint64]), newLanguageTest("shifts/uint64", shifts[uint64]{}, listEdgePairs[uint64, uint64]),
		newLanguageTest("constants/uint64", withConstants[uint64]{}, listEdgeValues[uint64]), newLanguageTest("ranges/uint64", narrowable[uint64]{}, listEdgePairs[uint64, uint64]),
		newLanguageTest("operators/uint", integerOperators[uint]{}, listEdgePairs[uint, uint]), newLanguageTest("shifts/uint", shifts[uint]{}, listEdgePairs[uint, uint64]),
		newLanguageTest("constants/uint", withConstants[uint]{}, listEdgeValues[uint]), newLanguageTest("ranges/uint", narrowable[uint]{}, listEdgePairs[uint, uint]),
		newLanguageTest("operators/uintptr", integerOperators[uintptr]{}, listEdgePairs[uintptr, uintptr]), newLanguageTest("shifts/uintptr", shifts[uintptr]{}, listEdgePairs[uintptr, uint64]),
		newLanguageTest("constants/uintptr", withConstants[uintptr]{}, listEdgeValues[uintptr]), newLanguageTest("ranges/uintptr", narrowable[uintptr]{}, listEdgePairs[uintptr, uintptr]),
	}
}

func comparisons[T op.Number](a, b T) [8]bool {
	return [...]bool{a == b, a != b, a < b, a <= b, a > b, a >= b, !(a < b), !(a >= b)} //nolint:staticcheck // they differ for NaN
}

type integerOperators[T op.Integer] struct{}

func (integerOperators[T]) Apply(p pair[T, T]) pair[[20]T, [8]bool] {
	a, b := p.A, p.B
	var quotient, remainder T
	if b != 0 {
		quotient, remainder = a/b, a%b
	}
	up, down, all := a, a, a
	up++
	down--
	all += b
	all *= b
	all ^= a
	all -= b
	all &^= a
	all |= 1
	return pair[[20]T, [8]bool]{
		[...]T{a + b, a - b, a * b, quotient, remainder, a & b, a | b, a ^ b, a &^ b, -a, ^a, +a,
			min(a, b), max(a, b), min(a, b, 3), up, down, all, (a + b) >> 1, a * b / 3},
		comparisons(a+1, b),
	}
}

type shifts[T op.Integer] struct{}

func (shifts[T]) Apply(p pair[T, uint64]) [12]T {
	a, n := p.A, p.B
	signed := max(int16(n), 0)
	return [...]T{a << n, a >> n, a << uint32(n), a >> uint32(n), a << uint8(n), a >> uint8(n), a << signed, a >> signed,
		a << (n & 31), a >> (n & 63), 1 << n, a << n >> n}
}

type withConstants[T op.Integer] struct{}

func (withConstants[T]) Apply(a T) (r [48]T) {
	divisors := [...]uint64{1, 2, 3, 7, 10, 64, 127, 641, 1<<31 - 1, 1<<32 + 1, 1<<63 - 25}
	for i, d := range divisors {
		r[4*i], r[4*i+1], r[4*i+2], r[4*i+3] = a/T(d), a%T(d), a/-T(d), a%-T(d)
	}
	r[44], r[45], r[46], r[47] = a*8/4, a<<3>>1, a&127/7, (a+5-a)*(a-3+3)
	return r
}

// narrowable has values whose ranges the compiler knows, at the limits of 32 bits.
type narrowable[T op.Integer] struct{}

func (narrowable[T]) Apply(p pair[T, T]) (r pair[[16]int64, [8]bool]) {
	a, b := int64(p.A), int64(p.B)
	signed, unsigned, half := int64(int32(a)), int64(uint32(b)), b&0xffff
	r.A = [16]int64{signed + unsigned, signed - 1, unsigned + 1, half * half, half * half * 2, -half * half, signed / (int64(int32(b)) | 1),
		unsigned / (half + 1), signed % (half + 1), unsigned >> 3, signed >> 31, half << 16, min(signed, unsigned), max(unsigned, half)}
	if a >= -5 && a < 1<<31 {
		r.A[14] = (a + 1) / 4
	} else if uint64(b) <= math.MaxUint32 {
		r.A[14] = b%10 - b/3
	}
	for i := a & 7; i < half&63; i += 3 {
		r.A[15] += i << 28
	}
	r.B = comparisons(signed, unsigned)
	return r
}

type floatOperators[T float32 | float64] struct{}

func (floatOperators[T]) Apply(p pair[T, T]) pair[[15]T, [8]bool] {
	a, b := p.A, p.B
	up := a
	up++
	return pair[[15]T, [8]bool]{
		[...]T{a + b, a - b, a * b, a / b, -a, min(a, b), max(a, b), min(a, 1.5), max(-2, b), up, T(a*b) + a, a + 0, a * 1, a - a, a / 3}, //nolint:unconvert,gocritic // the conversion prevents FMA contraction, and a - a may be NaN
		comparisons(a, b),
	}
}

type boolOperators struct{}

func (boolOperators) Apply(p pair[int8, int8]) [7]bool {
	a, b, calls := p.A > 0, p.B&1 != 0, 0
	counted := func(x bool) bool { calls++; return x }
	short := counted(a) && counted(b) || counted(!b)
	return [...]bool{a && b, a || b, a == b, a != b, !a, short, calls == 2}
}

type exactMath[T float32 | float64] struct{}

func (exactMath[T]) Apply(p pair[T, T]) pair[[18]T, [5]bool] {
	a, b := float64(p.A), float64(p.B)
	if math.IsNaN(b) {
		b = -1 // the sign of a converted NaN is unspecified
	}
	return pair[[18]T, [5]bool]{
		[...]T{T(math.Abs(a)), T(math.Sqrt(a)), T(math.Floor(a)), T(math.Ceil(a)), T(math.Trunc(a)), T(math.Round(a)), T(math.RoundToEven(a)),
			T(math.Copysign(a, b)), T(math.FMA(a, b, -a)), T(math.Max(a, b)), T(math.Min(a, b)), T(math.Dim(a, b)), T(math.Inf(-1)),
			T(math.Float64frombits(math.Float64bits(b) >> 1)), T(math.Float32frombits(math.Float32bits(float32(b)) >> 1)), T(math.NaN()),
			T(math.FMA(a-1, 3, b)), T(math.FMA(b, a+2, 0.5))},
		[...]bool{math.IsNaN(a), math.IsInf(a, 0), math.IsInf(a, 1), math.IsInf(a, -1), math.Signbit(b)},
	}
}

type mathConstants struct{}

func (mathConstants) Apply(sign int8) pair[[17]float64, [16]uint64] {
	return pair[[17]float64, [16]uint64]{
		[...]float64{math.E, math.Pi, math.Phi, math.Sqrt2, math.SqrtE, math.SqrtPi, math.SqrtPhi, math.Ln2, math.Log2E, math.Ln10, math.Log10E,
			math.Pi - 0x1.921fb54442d18p1, math.MaxFloat32, math.MaxFloat64, math.SmallestNonzeroFloat32, math.SmallestNonzeroFloat64, math.Inf(int(sign))},
		[...]uint64{math.MaxInt, -math.MinInt, math.MaxUint, math.MaxInt8, -math.MinInt8, math.MaxUint8, math.MaxInt16, -math.MinInt16,
			math.MaxUint16, math.MaxInt32, -math.MinInt32, math.MaxUint32, math.MaxInt64, -math.MinInt64, math.MaxUint64, bits.UintSize},
	}
}

type bitFunctions struct{}

func (bitFunctions) Apply(p pair[uint64, uint64]) (r pair[[20]int, [36]uint64]) {
	a, b, k := p.A, p.B, int(p.B)
	a8, a16, a32, b32 := uint8(a), uint16(a), uint32(a), uint32(b)
	r.A = [...]int{
		bits.LeadingZeros(uint(a)), bits.LeadingZeros8(a8), bits.LeadingZeros16(a16), bits.LeadingZeros32(a32), bits.LeadingZeros64(a),
		bits.TrailingZeros(uint(a)), bits.TrailingZeros8(a8), bits.TrailingZeros16(a16), bits.TrailingZeros32(a32), bits.TrailingZeros64(a),
		bits.OnesCount(uint(a)), bits.OnesCount8(a8), bits.OnesCount16(a16), bits.OnesCount32(a32), bits.OnesCount64(a),
		bits.Len(uint(a)), bits.Len8(a8), bits.Len16(a16), bits.Len32(a32), bits.Len64(a),
	}
	r.B = [36]uint64{
		uint64(bits.Reverse(uint(a))), uint64(bits.Reverse8(a8)), uint64(bits.Reverse16(a16)), uint64(bits.Reverse32(a32)), bits.Reverse64(a),
		uint64(bits.ReverseBytes(uint(a))), uint64(bits.ReverseBytes16(a16)), uint64(bits.ReverseBytes32(a32)), bits.ReverseBytes64(a),
		uint64(bits.RotateLeft(uint(a), k)), uint64(bits.RotateLeft8(a8, k)), uint64(bits.RotateLeft16(a16, k)),
		uint64(bits.RotateLeft32(a32, k)), bits.RotateLeft64(a, k), bits.Rem64(a, b, b|1), uint64(bits.Rem32(a32, b32, b32|1)),
	}
	r.B[16], r.B[17] = bits.Add64(a, b, a&1)
	r.B[18], r.B[19] = bits.Sub64(a, b, a&1)
	r.B[20], r.B[21] = bits.Mul64(a, b)
	r.B[22], r.B[23] = bits.Div64(a%(b|1), a, b|1)
	r.B[24], r.B[25] = widen(bits.Add32(a32, b32, a32&1))
	r.B[26], r.B[27] = widen(bits.Sub32(a32, b32, a32&1))
	r.B[28], r.B[29] = widen(bits.Mul32(a32, b32))
	r.B[30], r.B[31] = widen(bits.Div32(a32%(b32|1), a32, b32|1))
	r.B[32], r.B[33] = widen(bits.Mul(uint(a), uint(b)))
	r.B[34], r.B[35] = widen(bits.Add(uint(a), uint(b), 1))
	return r
}

func widen[T uint | uint32](a, b T) (first, second uint64) { return uint64(a), uint64(b) }

// knownOperands and knownResults are cases that other GPU compilers have miscompiled.
type knownOperands struct {
	Two, Width       uint32
	Minus8, Forty    int32
	One              uint32
	Huge             uint64
	MinInt, MinusOne int32
	NaN, X, Y        float64
}

type knownResults struct {
	Integers [5]int64
	WithNaN  [3]bool
	Fused    float64
}

type knownValues struct{}

func (knownValues) Apply(o knownOperands) knownResults {
	same := o.NaN
	return knownResults{
		[...]int64{int64(o.Two >> o.Width), int64(o.Minus8 >> o.Forty), int64(o.One << o.Huge), int64(o.MinInt / o.MinusOne), int64(o.MinInt % o.MinusOne)},
		[...]bool{o.NaN == 0, o.NaN != same, !(o.NaN < 1)},
		math.FMA(o.X, o.X, o.Y),
	}
}

type multiplyAdd struct{}

func (multiplyAdd) Apply(v [2]float32) float32 { return v[0]*v[0] + v[1] }
