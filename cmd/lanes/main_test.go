package main

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/compiler/ir"
	"github.com/lanes/lanes/internal/runtime/driver"
	"github.com/lanes/lanes/internal/runtime/driver/faultinject"
)

// expectRun runs a command line, and checks its exit status and that its output contains each of expected.
func expectRun(t *testing.T, line string, status int, expected ...string) (stdout string) {
	t.Helper()
	var out, errs strings.Builder
	actual := run(t.Context(), strings.Fields(line), &out, &errs)
	if actual != status {
		t.Errorf("lanes %s: exit status %d, expected %d\n%s%s", line, actual, status, &out, &errs)
	}
	for _, text := range expected {
		if !strings.Contains(out.String()+errs.String(), text) {
			t.Errorf("lanes %s: no %q in\n%s%s", line, text, &out, &errs)
		}
	}
	return out.String()
}

func parseRecords(t *testing.T, output string) (all []map[string]any) {
	t.Helper()
	for line := range strings.Lines(output) {
		var record map[string]any
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		all = append(all, record)
	}
	return all
}

func TestDevices(t *testing.T) {
	faultinject.Install(t, faultinject.Faults{ListError: errors.New("injected driver error")})
	expectRun(t, "devices", exitPassed, "go ", "check ", "injected driver error")
	hasInjectedError := func(record map[string]any) bool { return record["reason"] == "injected driver error" }
	if all := parseRecords(t, expectRun(t, "devices --json", exitPassed)); all[0]["device"] != lanes.Devices()[0].Name || !slices.ContainsFunc(all, hasInjectedError) {
		t.Error(all)
	}
	expectRun(t, "check --device all", exitUnavailable, "injected driver error")
}

func TestUsage(t *testing.T) {
	missingPath := filepath.Join(t.TempDir(), "missing", "file")
	for line, expected := range map[string]string{
		"prove":                        `unknown command "prove"`,
		"check extra":                  `unknown command "extra"`,
		"check --level medium":         `--level must be quick or full, got "medium"`,
		"check --run (":                `--run "("`,
		"check --count 0":              "--count must be positive, got 0",
		"check --for 0s":               "--for must be positive, got 0s",
		"check --count 2 --for 1s":     "[count for]",
		"check --timeout 0s":           "--timeout must be positive, got 0s",
		"check --junit " + missingPath: "--junit: open " + missingPath,
		"bench --peer " + missingPath:  "--peer: open " + missingPath,
	} {
		expectRun(t, line, exitUsage, expected, "--help")
	}
	expectRun(t, "check --device tpu", exitUnavailable, "available devices", "check")
	expectRun(t, "check --run no-such-test", exitUnavailable, "--list")
	expectRun(t, "check --device go --run no-fusing", exitUnavailable, "SKIP language/no-fusing: the Go compiler may fuse", "device go: all 1 tests were skipped")
}

func TestCheck(t *testing.T) {
	expectRun(t, "check --device Check --level QUICK --run ^Buffers/int8", exitPassed, " 0 failed, 0 skipped on check", "of full size")
	expectRun(t, "check --list --level full", exitPassed, "copy/struct/random-31\n")
	expectRun(t, "check --device go --for 1ms --run language/known-values", exitPassed, " 0 failed")
	all := parseRecords(t, expectRun(t, "check --device go --json --count 2 --seed 8 --run language/known-values", exitPassed))
	if actual := fmt.Sprintln(len(all), all[1]["device"], all[1]["test"], all[1]["status"], all[1]["seed"]); actual != "2 go language/known-values pass 9\n" {
		t.Error(actual)
	}
}

func TestForRepeatsRoundsUntilTheDeviceIsLost(t *testing.T) {
	launchCount := 0
	faultinject.Install(t, faultinject.OnLaunch(func(_ *driver.Launch, launch func() error) error {
		if launchCount++; launchCount == 3 {
			return lanes.ErrDeviceLost
		}
		return launch()
	}))
	expectRun(t, "check --device "+faultinject.Name+" --for 1h --run language/known-values", exitTimeout, "--seed 3", "2 passed, 1 failed")
}

func TestIncorrectResult(t *testing.T) {
	faultinject.Install(t, faultinject.Miscompile(ir.OpFMin, ir.OpFMax))
	report := filepath.Join(t.TempDir(), "report.xml")
	output := expectRun(t, "check --device "+faultinject.Name+" --run operators/(bool|float32) --seed 5 --junit "+report, exitFailed, "actual ", "expected ", "1 passed, 1 failed", "device "+faultinject.Name+": 1 of 2 tests failed")
	_, repeat, _ := strings.Cut(output, "to repeat: lanes ")
	repeat, _, _ = strings.Cut(strings.ReplaceAll(repeat, "'", ""), "\n")
	expectRun(t, repeat, exitFailed, "--seed 5", "0 passed, 1 failed")

	var parsed struct {
		Suite struct {
			Tests    int      `xml:"tests,attr"`
			Failures int      `xml:"failures,attr"`
			Texts    []string `xml:"testcase>failure"`
		} `xml:"testsuite"`
	}
	text, _ := os.ReadFile(report)
	if err := xml.Unmarshal(text, &parsed); err != nil || parsed.Suite.Tests != 2 || parsed.Suite.Failures != 1 || !strings.Contains(parsed.Suite.Texts[0], "expected") {
		t.Errorf("%v\n%s", err, text)
	}
}

func TestHungKernel(t *testing.T) {
	never := make(chan struct{})
	defer close(never)
	faultinject.Install(t, faultinject.OnLaunch(func(*driver.Launch, func() error) error {
		<-never
		return nil
	}))
	all := parseRecords(t, expectRun(t, "check --device "+faultinject.Name+" --timeout 200ms --json --run operators/(int8|bool)", exitTimeout, "timeout or device lost; 1 of 2 tests failed"))
	if len(all) != 2 || all[0]["status"] != "timeout" || all[1]["status"] != "skip" {
		t.Error(all)
	}
	expectRun(t, "bench --device "+faultinject.Name+" --timeout 200ms --run launch/queued", exitTimeout, "launch/queued")
}

func TestLostDevice(t *testing.T) {
	faultinject.Install(t, faultinject.OnLaunch(func(*driver.Launch, func() error) error { return fmt.Errorf("%w: <off & on>", lanes.ErrDeviceLost) }))
	report := filepath.Join(t.TempDir(), "report.xml")
	expectRun(t, "check --device "+faultinject.Name+" --run language/known-values --junit "+report, exitTimeout, "LOST")
	if text, _ := os.ReadFile(report); !strings.Contains(string(text), "&lt;off &amp; on&gt;") || !strings.Contains(string(text), `errors="1"`) {
		t.Errorf("%s", text)
	}
}

func TestBench(t *testing.T) {
	peers := filepath.Join(t.TempDir(), "peers.json")
	if err := os.WriteFile(peers, []byte("\ufeff{\"benchmark\":\"compile/saxpy\",\"seconds\":1}\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	expectRun(t, "bench --device check --run ^compile --peer "+peers, exitPassed, "x the peer's 1000000.00 us")
	plot := filepath.Join(t.TempDir(), "speeds.SVG")
	expectRun(t, "bench --device check --run ^compile --plot "+plot, exitUsage, "requires --peer")
	expectRun(t, "bench --device check --run saxpy/1Mi --peer "+peers+" --plot "+plot, exitUnavailable, "has a timing in --peer")
	expectRun(t, "bench --device check --run ^compile --peer "+peers+" --plot "+plot, exitPassed)
	if text, err := os.ReadFile(plot); !strings.Contains(string(text), ">compile/saxpy ") {
		t.Errorf("the plot has no row for the benchmark: %v", err)
	}
	faultinject.Install(t, faultinject.Miscompile(ir.OpFAdd, ir.OpFSub))
	expectRun(t, "bench --device "+faultinject.Name+" --run saxpy/1Mi", exitFailed, "differ")
}

func TestBenchMinRatio(t *testing.T) {
	peers := filepath.Join(t.TempDir(), "peers.json")
	if err := os.WriteFile(peers, []byte(`{"benchmark":"compile/saxpy","seconds":1000}`), 0o600); err != nil {
		t.Fatal(err)
	}
	const command = "bench --device check --run ^compile/saxpy --min-ratio "
	expectRun(t, command+"1 --peer "+peers, exitPassed)
	expectRun(t, command+"1e15 --peer "+peers, exitFailed, "below --min-ratio 1e+15: compile/saxpy (")
	expectRun(t, command+"1", exitUsage, "--min-ratio 1 requires --peer")
	expectRun(t, command+"-1 --peer "+peers, exitUsage, "--min-ratio -1 must be")
	expectRun(t, command+"NaN --peer "+peers, exitUsage, "--min-ratio NaN must be")
	expectRun(t, "bench --device check --run saxpy/1Mi --min-ratio 1 --peer "+peers, exitUnavailable, "--min-ratio: no benchmark")
}

func TestCorpusDetectsMiscompilation(t *testing.T) {
	faultinject.Install(t, faultinject.Miscompile(ir.OpFAdd, ir.OpFSub))
	for _, name := range []string{"matvec$", "stencil-2d", "n-body"} {
		expectRun(t, "bench --device "+faultinject.Name+" --run ^draft/"+name, exitFailed, "differ")
	}
}

func TestFirstSortIsTimedInNewProcesses(t *testing.T) {
	records := parseRecords(t, expectRun(t, "bench --device go --json --run first-sort$", exitPassed))
	if len(records) != 1 || records[0]["seconds"].(float64) <= 0 {
		t.Error(records)
	}
}

func TestReadPeersOmitsSkippedAndScaledBenchmarks(t *testing.T) {
	faultinject.Install(t, faultinject.Faults{Info: func(info *driver.Info) { info.Float64 = false }})
	output := expectRun(t, "bench --device "+faultinject.Name+" --json --run ^compile|ulp/sin", exitPassed, `"reason"`) +
		expectRun(t, "bench --device check --json --run saxpy/1Mi", exitPassed, `"scale":4096`)
	file := filepath.Join(t.TempDir(), "peers.json")
	if err := os.WriteFile(file, []byte(output), 0o600); err != nil {
		t.Fatal(err)
	}
	if peers, err := readPeers(file); err != nil || len(peers) != 1 || peers["compile/saxpy"] <= 0 {
		t.Errorf("readPeers returned %v, %v for\n%s", peers, err, output)
	}
}

func TestEachKindOfBenchmarkRuns(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: the benchmarks take several seconds")
	}
	ofEachKind := `^(compile|draft/matmul$|call/.*(le|ds|ces)$|saxpy/1Mi)|^reduce/u32/2.12|^graph/(chain|replay-host/ind)`
	if os.Getenv("CI") != "" { // the rest take half a minute
		ofEachKind += `|^(graph|launch/cancel|draft|call/.*Mi$|mem|saxpy|mism|transfer|ulp)|/(0-16|1-256|100-5000)/|/(random|full|1Mi|exp)$|32/2.28`
	}
	for _, record := range parseRecords(t, expectRun(t, "bench --device check --json --run "+ofEachKind, exitPassed)) {
		if seconds, _ := record["seconds"].(float64); seconds <= 0 {
			t.Error(record)
		}
	}
}
