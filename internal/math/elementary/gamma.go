package elementary

// The piecewise polynomials cover [1/2, gammaTableEnd) and [1/2, logGammaTableEnd), and Stirling's series covers larger
// x. The reflection formula covers x < -reflectFrom.
const gammaTableEnd, logGammaTableEnd, reflectFrom = 5, 64, 12

// inverseGamma returns 1/gamma(x) for x in (-reflectFrom, 1/2). It applies the recurrence to shift x to within 1/2 of 1.
func inverseGamma(x F) pair {
	k, n := extractInteger(x + shifter)
	r := x - k
	slope := inverseGammaFit(r)
	hi := fma(r, slope, 1)
	y := pair{hi, fma(r, slope, 1-hi)}.times(x)
	for range min(-n, reflectFrom) { // the constant bound spares the loop a poll
		x++
		y = y.times(x)
	}
	return y
}

// stirling returns log(gamma(x)), as (x - 1/2)(log(x) - 1) plus a small correction.
func stirling(x F) pair {
	logarithm, inverse, offset := preciseLog(x, 0), reciprocalInRange(x), logRootTwoPi()
	leading := pair{logarithm.hi - 1, logarithm.lo}.times(x - 0.5)
	y := fastTwoSum(leading.hi, offset.hi-0.5)
	return fastTwoSum(y.hi, y.lo+leading.lo+fma(inverse, stirlingFit(inverse*inverse), offset.lo))
}

// reflection returns gamma(-x) * gamma(x), for x > 0.
func reflection(x F) pair { return pi().div(pair{hi: reducePiMultiple(x).sin(0)}.times(-x)) }

// Gamma returns the gamma function of x.
func Gamma(x F) F {
	a := Abs(x)
	switch {
	case x >= gammaTableEnd:
		r, tail, n := expParts(stirling(clampAbove(x, 200)))
		y := fastTwoSum(1, r)
		return scaleByPowerOfTwo(y.hi+(y.lo+tail), n)
	case x >= 0.5:
		return gammaPiece(pieceOf(x)).round()
	case a < byPrecision(0x1p-26, 0x1p-55):
		return 1 / x
	case isNaN(x) || x == Floor(x):
		return nan()
	case x > -reflectFrom:
		return pair{hi: 1}.div(inverseGamma(x)).round()
	}
	return scaleByPowerOfTwo(reflection(a).timesExp(stirling(clampAbove(a, 200)).neg()))
}

// Lgamma returns log|gamma(x)| and the sign of gamma(x). The piecewise polynomials have the roots at 1 and 2 factored
// out.
func Lgamma(x F) (y F, sign int) {
	a := Abs(x)
	switch {
	case x >= 0.5 && x < logGammaTableEnd:
		return twoSum(x, -2).times(x-1).mul(logGammaPiece(pieceOf(x)).normalize()).round() + 0, 1
	case !isFinite(x):
		return x, 1
	case x <= 0 && x == Floor(x):
		return inf(), 1
	case x > byPrecision(0x1p27, 0x1p56):
		logarithm := logOf(x, 0).normalize()
		return fma(x, logarithm.hi-1, x*logarithm.lo), 1
	case a < byPrecision(0x1p-26, 0x1p-55):
		return -Log(a), signOf(x)
	}
	var factor, exponent pair // gamma(x) is factor * e^exponent, or 1/factor if |x| < reflectFrom
	if a < reflectFrom {
		factor = inverseGamma(x)
	} else if exponent = stirling(a); x > 0 {
		return exponent.hi, 1
	} else {
		factor = reflection(a)
	}
	logarithm := logOfPair(pair{Abs(factor.hi), xorSign(factor.lo, highWord(factor.hi))})
	if y = -logarithm.round(); a > reflectFrom {
		y = logarithm.add(exponent.neg()).round()
	}
	if x < -2 && Abs(y) < 0.4 { // near a root, the absolute error bound of y is insufficient
		y = -Log1p(inverseGammaNearRoot(x))
	}
	return y, signOf(factor.hi)
}

func signOf(x F) int { return int(highWord(x)>>31 | 1) }
