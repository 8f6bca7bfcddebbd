package conformance

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/kernel/intrinsics"
	"github.com/lanes/lanes/internal/verify"
	"github.com/lanes/lanes/op"
)

// The language suite is differential: a function must return the same bits on a device as in ordinary Go on the host.

func listLanguageTests() []Test {
	return slices.Concat(listOperatorTests(), listConversionTests(), listControlTests(), listLongLoopTests(), listValueTests(), listVariableTests(), listOrderTests(), listIdentityTests(), listFaultTests(), listLaunchTests(), listReducedTests(),
		listComplexTests(), listStringTests(), listGlobalTests(), listDispatchTests(), listOperatorFunctionTests())
}

type mapKernel[A, B any] struct {
	f   op.Func[A, B]
	in  lanes.Buffer[A]
	out lanes.Buffer[B]
}

func (k mapKernel[A, B]) Run(t lanes.Thread) {
	k.out.In(t)[t.Index()] = k.f.Apply(k.in.At(t, t.Index()))
}

// applyOnDevice returns f of each of inputs, from a launch over r.
func applyOnDevice[A, B any](e *env, r lanes.Range, f op.Func[A, B], inputs []A) ([]B, error) {
	in, out := lanes.From(e.Queue, inputs), lanes.Alloc[B](e.Queue, len(inputs))
	defer in.Free()
	defer out.Free()
	e.Launch(r, mapKernel[A, B]{f, in, out})
	return out.Read(e.Queue)
}

// compareWithHost checks that f on the device equals reference on the host, for each of inputs.
func compareWithHost[A any, B comparable](e *env, f op.Func[A, B], inputs []A, reference func(A) B) error {
	actual, err := applyOnDevice(e, lanes.Over(len(inputs)), f, inputs)
	if err != nil {
		return err
	}
	m := verify.Mismatch{Total: len(inputs)}
	for i, input := range inputs {
		if expected := reference(input); !intrinsics.Same(actual[i], expected, verify.Tolerance{}) {
			m.Add(i, actual[i], fmt.Sprintf("%+v for %+v", expected, input))
		}
	}
	return m.Err()
}

// newLanguageTest returns a test that compares f on the device with f in ordinary Go.
func newLanguageTest[A any, B comparable](name string, f op.Func[A, B], inputs func(*env) []A) Test {
	return Test{"language/" + name, func(e *env) error { return compareWithHost(e, f, inputs(e), f.Apply) }}
}

func isFloat[T op.Number]() bool { return T(1)/2 != 0 }

// listEdgeValues returns the boundary values of T, and a few random values.
func listEdgeValues[T op.Number](e *env) (values []T) {
	if isFloat[T]() {
		for _, x := range []float64{
			0, 0.5, 0.49999999999999994, 1, 1.5, 2.5, 3, 1.0 / 3, 127.9, 128, 255.5, 256, 32767.5, 65536, 1<<24 + 1, 1<<31 - 1, 1 << 31, 1 << 32,
			1<<52 + 1, 1 << 63, 1 << 64, 0x1p-149, 0x1.8p-149, 0x1p-126, math.MaxFloat32, 0x1p-1074, 0x1p-1022, math.MaxFloat64,
			math.Inf(1), e.random.NormFloat64(), math.Float64frombits(e.random.Uint64() >> 2),
		} {
			values = append(values, T(x), T(-x))
		}
		return append(values, T(math.NaN()))
	}
	for _, x := range []uint64{0, 1, 2, 3, 7, 8, 31, 32, 33, 40, 63, 64, 65, 1<<24 + 1, 1<<53 + 1, 1<<62 + 1<<38 + 1, e.random.Uint64(), e.random.Uint64() >> 33} {
		values = append(values, T(x), T(-x))
	}
	for _, width := range []int{7, 8, 15, 16, 31, 32, 63} {
		x := uint64(1) << width
		values = append(values, T(x-1), T(x), T(x+1), T(-x))
	}
	slices.Sort(values)
	return slices.Compact(values)
}

type pair[A, B any] struct {
	A A
	B B
}

func listEdgePairs[A, B op.Number](e *env) (pairs []pair[A, B]) {
	seconds := listEdgeValues[B](e)
	for _, a := range listEdgeValues[A](e) {
		for _, b := range seconds {
			pairs = append(pairs, pair[A, B]{a, b})
		}
	}
	return pairs
}

// generateInts returns 0 to 99, and 100 random values below 2^40.
func generateInts(e *env) (values []int) {
	for i := range 100 {
		values = append(values, i, e.random.IntN(1<<40))
	}
	return values
}

// newFaultTest returns a test that f faults on each of inputs, with the message and line of its panic in Go.
func newFaultTest[A any, B comparable](name string, f op.Func[A, B], validInput A, inputs ...A) Test {
	const items, faultingIndex = 300, 261
	return Test{"language/fault/" + name, func(e *env) error {
		for _, input := range inputs {
			expected := capturePanic(func() { f.Apply(input) })
			expected.Kernel, expected.Item = fmt.Sprintf("%T", mapKernel[A, B]{}), lanes.Dim{X: faultingIndex}
			all := slices.Repeat([]A{validInput}, items)
			all[faultingIndex] = input
			if err := e.expectFault(expected, func(own *env) error { return compareWithHost(own, f, all, f.Apply) }); err != nil {
				return fmt.Errorf("for %+v: %w", input, err)
			}
		}
		return compareWithHost(e, f, []A{validInput}, f.Apply) // the device is still usable
	}}
}

// capturePanic returns the message and line of f's panic.
func capturePanic(f func()) (fault lanes.Fault) {
	defer func() {
		fault.Message = fmt.Sprint(recover())
		var callers [32]uintptr
		frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
		for frame, more := frames.Next(); more && fault.File == ""; frame, more = frames.Next() {
			if strings.Contains(frame.Function, "/conformance.") {
				fault.File, fault.Line = frame.File, frame.Line
			}
		}
	}()
	f()
	return fault
}
