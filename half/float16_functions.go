package half

import (
	"github.com/lanes/lanes/math32"
	"github.com/lanes/lanes/math64"
)

// Sin is the sine, correctly rounded.
func (x Float16) Sin() Float16 {
	return Float16{correctly(x.bits, math32.Sin, math64.Sin)}
}

// Cos is the cosine, correctly rounded.
func (x Float16) Cos() Float16 {
	return Float16{correctly(x.bits, math32.Cos, math64.Cos)}
}

// Tan is the tangent, correctly rounded.
func (x Float16) Tan() Float16 {
	return Float16{correctly(x.bits, math32.Tan, math64.Tan)}
}

// Sinpi is sin(pi x), correctly rounded.
func (x Float16) Sinpi() Float16 {
	return Float16{correctly(x.bits, math32.Sinpi, math64.Sinpi)}
}

// Cospi is cos(pi x), correctly rounded.
func (x Float16) Cospi() Float16 {
	return Float16{correctly(x.bits, math32.Cospi, math64.Cospi)}
}

// Asin is the inverse sine, correctly rounded.
func (x Float16) Asin() Float16 {
	return Float16{correctly(x.bits, math32.Asin, math64.Asin)}
}

// Acos is the inverse cosine, correctly rounded.
func (x Float16) Acos() Float16 {
	return Float16{correctly(x.bits, math32.Acos, math64.Acos)}
}

// Atan is the inverse tangent, correctly rounded.
func (x Float16) Atan() Float16 {
	return Float16{correctly(x.bits, math32.Atan, math64.Atan)}
}

// Sinh is the hyperbolic sine, correctly rounded.
func (x Float16) Sinh() Float16 {
	return Float16{correctly(x.bits, math32.Sinh, math64.Sinh)}
}

// Cosh is the hyperbolic cosine, correctly rounded.
func (x Float16) Cosh() Float16 {
	return Float16{correctly(x.bits, math32.Cosh, math64.Cosh)}
}

// Tanh is the hyperbolic tangent, correctly rounded.
func (x Float16) Tanh() Float16 {
	return Float16{correctly(x.bits, math32.Tanh, math64.Tanh)}
}

// Asinh is the inverse hyperbolic sine, correctly rounded.
func (x Float16) Asinh() Float16 {
	return Float16{correctly(x.bits, math32.Asinh, math64.Asinh)}
}

// Acosh is the inverse hyperbolic cosine, correctly rounded.
func (x Float16) Acosh() Float16 {
	return Float16{correctly(x.bits, math32.Acosh, math64.Acosh)}
}

// Atanh is the inverse hyperbolic tangent, correctly rounded.
func (x Float16) Atanh() Float16 {
	return Float16{correctly(x.bits, math32.Atanh, math64.Atanh)}
}

// Exp is e^x, correctly rounded.
func (x Float16) Exp() Float16 {
	return Float16{correctly(x.bits, math32.Exp, math64.Exp)}
}

// Exp2 is 2^x, correctly rounded.
func (x Float16) Exp2() Float16 {
	return Float16{correctly(x.bits, math32.Exp2, math64.Exp2)}
}

// Exp10 is 10^x, correctly rounded.
func (x Float16) Exp10() Float16 {
	return Float16{correctly(x.bits, math32.Exp10, math64.Exp10)}
}

// Expm1 is e^x - 1, correctly rounded.
func (x Float16) Expm1() Float16 {
	return Float16{correctly(x.bits, math32.Expm1, math64.Expm1)}
}

// Log is the natural logarithm, correctly rounded.
func (x Float16) Log() Float16 {
	return Float16{correctly(x.bits, math32.Log, math64.Log)}
}

// Log2 is the binary logarithm, correctly rounded.
func (x Float16) Log2() Float16 {
	return Float16{correctly(x.bits, math32.Log2, math64.Log2)}
}

// Log10 is the decimal logarithm, correctly rounded.
func (x Float16) Log10() Float16 {
	return Float16{correctly(x.bits, math32.Log10, math64.Log10)}
}

// Log1p is log(1 + x), correctly rounded.
func (x Float16) Log1p() Float16 {
	return Float16{correctly(x.bits, math32.Log1p, math64.Log1p)}
}

// Rsqrt is 1/sqrt(x), correctly rounded.
func (x Float16) Rsqrt() Float16 {
	return Float16{correctly(x.bits, math32.Rsqrt, math64.Rsqrt)}
}

// Cbrt is the cube root, correctly rounded.
func (x Float16) Cbrt() Float16 {
	return Float16{correctly(x.bits, math32.Cbrt, math64.Cbrt)}
}

// Erf is the error function, correctly rounded.
func (x Float16) Erf() Float16 {
	return Float16{correctly(x.bits, math32.Erf, math64.Erf)}
}

// Erfc is 1 - erf(x), correctly rounded.
func (x Float16) Erfc() Float16 {
	return Float16{correctly(x.bits, math32.Erfc, math64.Erfc)}
}

// Erfinv is the inverse of Erf, correctly rounded.
func (x Float16) Erfinv() Float16 {
	return Float16{correctly(x.bits, math32.Erfinv, math64.Erfinv)}
}

// Gamma is the gamma function, correctly rounded.
func (x Float16) Gamma() Float16 {
	return Float16{correctly(x.bits, math32.Gamma, math64.Gamma)}
}

// Lgamma is log|gamma(x)|, correctly rounded, and the sign of gamma(x).
func (x Float16) Lgamma() (y Float16, sign int) {
	y.bits, sign = lgamma(x.bits)
	return y, sign
}

// Floor is x rounded down.
func (x Float16) Floor() Float16 { return From(math32.Floor(x.Float32())) }

// Ceil is x rounded up.
func (x Float16) Ceil() Float16 { return From(math32.Ceil(x.Float32())) }

// Trunc is x rounded toward zero.
func (x Float16) Trunc() Float16 { return From(math32.Trunc(x.Float32())) }

// Round is the nearest whole number, with halves away from zero.
func (x Float16) Round() Float16 { return From(math32.Round(x.Float32())) }

// RoundToEven is the nearest whole number, with halves to even.
func (x Float16) RoundToEven() Float16 { return From(math32.RoundToEven(x.Float32())) }
