package conformance

import "math"

// The loops of these tests run long enough to poll several times, so their results depend on the code between two chunks.

func listLongLoopTests() []Test {
	return []Test{newLanguageTest("control/long-loops", longLoops{}, listLongLoopCases)}
}

// longLoopCase selects a loop of longLoops, and its bounds.
type longLoopCase struct {
	form               int
	start, limit, step int64
}

// The forms of longLoops.
const (
	signed32Loop = iota
	unsigned32Loop
	signed64Loop
	variableStepLoop
	earlyExitLoop
	nestedLoop
	uncountedLoop
)

func listLongLoopCases(*env) (cases []longLoopCase) {
	const length = 4500 // the compiler chooses chunks of at most 2048 iterations for these loops
	for _, boundary := range []struct {
		form            int
		lowest, highest int64
	}{
		{signed32Loop, math.MinInt32, math.MaxInt32}, {unsigned32Loop, 0, math.MaxUint32},
		{signed64Loop, math.MinInt64, math.MaxInt64}, {earlyExitLoop, math.MinInt64, math.MaxInt64},
	} {
		middle := boundary.lowest/2 + boundary.highest/2
		for _, bounds := range [][2]int64{
			{boundary.lowest, boundary.lowest + length}, {boundary.highest - length - 1, boundary.highest}, {middle - length/2, middle + length/2 + 2},
			{boundary.highest, boundary.lowest}, {7, 7 + 2047}, {7, 7 + 2048}, {7, 7 + 2049},
		} {
			cases = append(cases, longLoopCase{boundary.form, bounds[0], bounds[1], 1})
		}
	}
	return append(cases,
		longLoopCase{variableStepLoop, -5, 3 * length, 3}, longLoopCase{variableStepLoop, math.MinInt64, math.MaxInt64 - 1<<53, 1 << 53},
		longLoopCase{nestedLoop, 0, 3, length}, longLoopCase{nestedLoop, 0, length, 3}, longLoopCase{uncountedLoop, 0, length, 1})
}

type longLoops struct{}

var longLoopFactors = [...]uint64{3, 5, 7, 11, 13, 17, 19, 23}

// mixCounter returns a hash that depends on the order of the calls.
func mixCounter[T int32 | uint32 | int64](hash uint64, counter T) uint64 {
	return hash*longLoopFactors[counter&7] + longLoopFactors[hash>>61] + uint64(counter)
}

// hashCounters returns the hash of the values in [start, limit), and of the counter after the loop.
func hashCounters[T int32 | uint32 | int64](hash uint64, start, limit T) uint64 {
	i := start
	for ; i < limit; i++ {
		hash = mixCounter(hash, i)
	}
	return hash ^ uint64(i)
}

func (longLoops) Apply(c longLoopCase) (hash uint64) {
	switch c.form {
	case signed32Loop:
		return hashCounters(1, int32(c.start), int32(c.limit))
	case unsigned32Loop:
		return hashCounters(1, uint32(c.start), uint32(c.limit))
	case signed64Loop:
		return hashCounters(1, c.start, c.limit)
	case variableStepLoop:
		for i, step := c.start, max(c.step, 1); i < c.limit; i += step {
			hash = mixCounter(hash, i)
		}
	case earlyExitLoop:
		for i := c.start; i < c.limit; i++ {
			if hash = mixCounter(hash, i); i-c.start == 4321 {
				return -hash
			}
		}
	case nestedLoop:
		for i := c.start; i < c.limit; i++ {
			hash = hashCounters(hash, i, i+c.step)
		}
	case uncountedLoop:
		for i := c.start; i != c.limit; i += c.step {
			hash = mixCounter(hash, i)
		}
	}
	return hash
}
