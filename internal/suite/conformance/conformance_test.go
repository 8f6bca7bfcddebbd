package conformance_test

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"testing"
	"time"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/compiler/target"
	"github.com/lanes/lanes/internal/runtime/driver"
	"github.com/lanes/lanes/internal/runtime/driver/faultinject"
	"github.com/lanes/lanes/internal/suite/conformance"
	"github.com/lanes/lanes/lanestest"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // the compiler allocates much, and its live heap is small
	m.Run()
}

// parallelPattern matches the suites whose tests neither measure nor change the state of the process.
var parallelPattern = regexp.MustCompile(`^(algo|async|copy|math)/`)

var quickSettings = conformance.Settings{Level: conformance.Quick, Seed: 1, Timeout: 5 * time.Minute}

// getSettings makes running out of memory a failure on a device whose Info has enough for the quick level.
func getSettings(device *lanes.Device) conformance.Settings {
	const quickLevelMemory = 1 << 30
	settings := quickSettings
	settings.FailOnOutOfMemory = device.Info().Memory >= quickLevelMemory
	return settings
}

// runSuites runs the tests on device, sampled as for a device with samplingInfo.
func runSuites(t *testing.T, device *lanes.Device, samplingInfo lanes.Info) {
	sample, err := newSampler()
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("to repeat this sample: %v", sample)
	for index, test := range conformance.Tests(conformance.Quick) {
		t.Run(test.Name, func(t *testing.T) {
			if !sample.isSelected(index, test.Name, samplingInfo) {
				t.Skipf("not in the sample %v", sample)
			} else if device.Info().Host && parallelPattern.MatchString(test.Name) {
				t.Parallel()
			}
			switch result := test.Run(t.Context(), device, getSettings(device)); result.Status {
			case conformance.Pass:
			case conformance.Skip:
				t.Skip(result.Reason)
			default:
				t.Error(result.Status, result.Reason)
			}
		})
	}
}

func TestSuites(t *testing.T) {
	lanestest.Each(t, func(t *testing.T, q *lanes.Queue) { runSuites(t, q.Device(), q.Device().Info()) })
}

// The kernels take other code paths on sm_75, and LANES_DUMP then writes PTX for it.
func TestSuitesOnTheOldestGPU(t *testing.T) {
	if testing.Short() || os.Getenv("CI") == "" {
		t.Skip("it repeats TestSuites, so it runs only if $CI is set, and without -short")
	}
	// The device keeps FindsRaces, without which algo would select its sequential kernels.
	runSuites(t, faultinject.Open(t, faultinject.Faults{Lacks: ^target.NewPTX(target.Turing, 0).Features}), lanes.Info{Kind: "check", Host: true})
}

func TestOnlyPredictedErrorsAreSkips(t *testing.T) {
	failLaunches := func(err error, changeInfo func(*driver.Info)) faultinject.Faults {
		faults := faultinject.OnLaunch(func(*driver.Launch, func() error) error { return err })
		faults.Info = changeInfo
		return faults
	}
	withoutFloat64 := func(info *driver.Info) { info.Float64 = false }
	withMemory := func(size int) func(*driver.Info) { return func(info *driver.Info) { info.Memory = size } }
	for name, c := range map[string]struct {
		test     string
		faults   faultinject.Faults
		expected conformance.Status
	}{
		"float64 without Float64": {"language/operators/float64", faultinject.Faults{Info: withoutFloat64}, conformance.Skip},
		"another rejection":       {"language/operators/bool", failLaunches(errors.ErrUnsupported, withoutFloat64), conformance.Fail},
		"Float64 despite Info":    {"language/operators/bool", failLaunches(fmt.Errorf("%w: no Info.Float64", errors.ErrUnsupported), nil), conformance.Fail},
		"small device is full":    {"language/operators/bool", failLaunches(lanes.ErrOutOfMemory, withMemory(64<<20)), conformance.Skip},
		"large device is full":    {"language/operators/bool", failLaunches(lanes.ErrOutOfMemory, withMemory(2<<30)), conformance.Fail},
	} {
		t.Run(name, func(t *testing.T) {
			device := faultinject.Open(t, c.faults)
			if result := findTest(c.test).Run(t.Context(), device, getSettings(device)); result.Status != c.expected {
				t.Errorf("actual %s (%s), expected %s", result.Status, result.Reason, c.expected)
			}
		})
	}
}
