// Package bits is what a kernel sees of math/bits. Functions without a body are single operations of the IR.
package bits

const UintSize = 64

func LeadingZeros32(x uint32) int
func LeadingZeros64(x uint64) int
func OnesCount32(x uint32) int
func OnesCount64(x uint64) int
func Reverse32(x uint32) uint32
func Reverse64(x uint64) uint64
func mulHigh32(x, y uint32) uint32
func mulHigh64(x, y uint64) uint64

func LeadingZeros(x uint) int     { return LeadingZeros64(uint64(x)) }
func LeadingZeros8(x uint8) int   { return LeadingZeros32(uint32(x)) - 24 }
func LeadingZeros16(x uint16) int { return LeadingZeros32(uint32(x)) - 16 }

func Len(x uint) int     { return Len64(uint64(x)) }
func Len8(x uint8) int   { return Len32(uint32(x)) }
func Len16(x uint16) int { return Len32(uint32(x)) }
func Len32(x uint32) int { return 32 - LeadingZeros32(x) }
func Len64(x uint64) int { return 64 - LeadingZeros64(x) }

func TrailingZeros(x uint) int     { return TrailingZeros64(uint64(x)) }
func TrailingZeros8(x uint8) int   { return TrailingZeros32(uint32(x) | 1<<8) }
func TrailingZeros16(x uint16) int { return TrailingZeros32(uint32(x) | 1<<16) }
func TrailingZeros32(x uint32) int { return LeadingZeros32(Reverse32(x)) }
func TrailingZeros64(x uint64) int { return LeadingZeros64(Reverse64(x)) }

func OnesCount(x uint) int     { return OnesCount64(uint64(x)) }
func OnesCount8(x uint8) int   { return OnesCount32(uint32(x)) }
func OnesCount16(x uint16) int { return OnesCount32(uint32(x)) }

func Reverse(x uint) uint       { return uint(Reverse64(uint64(x))) }
func Reverse8(x uint8) uint8    { return uint8(Reverse32(uint32(x)) >> 24) }
func Reverse16(x uint16) uint16 { return uint16(Reverse32(uint32(x)) >> 16) }

func ReverseBytes(x uint) uint       { return uint(ReverseBytes64(uint64(x))) }
func ReverseBytes16(x uint16) uint16 { return RotateLeft16(x, 8) }
func ReverseBytes32(x uint32) uint32 {
	return RotateLeft32(x, 8)&0x00ff00ff | RotateLeft32(x, 24)&0xff00ff00
}
func ReverseBytes64(x uint64) uint64 {
	return uint64(ReverseBytes32(uint32(x)))<<32 | uint64(ReverseBytes32(uint32(x>>32)))
}

func rotate[T uint | uint8 | uint16 | uint32 | uint64](x T, k, width int) T {
	return x<<(k&(width-1)) | x>>(-k&(width-1))
}

func RotateLeft(x uint, k int) uint       { return rotate(x, k, 64) }
func RotateLeft8(x uint8, k int) uint8    { return rotate(x, k, 8) }
func RotateLeft16(x uint16, k int) uint16 { return rotate(x, k, 16) }
func RotateLeft32(x uint32, k int) uint32 { return rotate(x, k, 32) }
func RotateLeft64(x uint64, k int) uint64 { return rotate(x, k, 64) }

func add[T uint | uint32 | uint64](x, y, carry T) (T, T) {
	if x+y < x || x+y+carry < x+y {
		return x + y + carry, 1
	}
	return x + y + carry, 0
}

func Add(x, y, carry uint) (uint, uint)         { return add(x, y, carry) }
func Add32(x, y, carry uint32) (uint32, uint32) { return add(x, y, carry) }
func Add64(x, y, carry uint64) (uint64, uint64) { return add(x, y, carry) }

func sub[T uint | uint32 | uint64](x, y, borrow T) (T, T) {
	if x < y || x-y < borrow {
		return x - y - borrow, 1
	}
	return x - y - borrow, 0
}

func Sub(x, y, borrow uint) (uint, uint)         { return sub(x, y, borrow) }
func Sub32(x, y, borrow uint32) (uint32, uint32) { return sub(x, y, borrow) }
func Sub64(x, y, borrow uint64) (uint64, uint64) { return sub(x, y, borrow) }

func Mul(x, y uint) (hi, lo uint)       { return uint(mulHigh64(uint64(x), uint64(y))), x * y }
func Mul32(x, y uint32) (hi, lo uint32) { return mulHigh32(x, y), x * y }
func Mul64(x, y uint64) (hi, lo uint64) { return mulHigh64(x, y), x * y }

// divide finds the quotient a bit at a time. hi ends as the remainder, and lo as the quotient.
func divide[T uint | uint32 | uint64](hi, lo, y T, width int) (quo, rem T) {
	switch {
	case y == 0:
		panic("runtime error: integer divide by zero")
	case hi >= y:
		panic("runtime error: integer overflow")
	}
	for range width {
		spilled := hi>>(width-1) != 0
		hi, lo = hi<<1|lo>>(width-1), lo<<1
		if spilled || hi >= y {
			hi, lo = hi-y, lo|1
		}
	}
	return lo, hi
}

func Div(hi, lo, y uint) (quo, rem uint)       { return divide(hi, lo, y, 64) }
func Div32(hi, lo, y uint32) (quo, rem uint32) { return divide(hi, lo, y, 32) }
func Div64(hi, lo, y uint64) (quo, rem uint64) { return divide(hi, lo, y, 64) }

func Rem(hi, lo, y uint) uint       { return uint(Rem64(uint64(hi), uint64(lo), uint64(y))) }
func Rem32(hi, lo, y uint32) uint32 { return uint32(Rem64(0, uint64(hi)<<32|uint64(lo), uint64(y))) }
func Rem64(hi, lo, y uint64) uint64 {
	_, rem := Div64(hi%y, lo, y)
	return rem
}
