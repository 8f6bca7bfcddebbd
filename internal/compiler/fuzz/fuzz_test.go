package fuzz

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// ciKernelCount kernels reach every op of the IR.
const ciKernelCount, ciNestCount = 150, 60

// scaleOutsideCI returns count in CI, and otherwise an eighth of it.
func scaleOutsideCI(count uint64) uint64 {
	if os.Getenv("CI") == "" {
		return count / 8
	}
	return count
}

var (
	firstSeed = flag.Uint64("seed", 0, "the seed of the first kernel")
	kernels   = flag.Uint64("kernels", scaleOutsideCI(ciKernelCount), "the number of kernels to test")
	nests     = flag.Uint64("nests", scaleOutsideCI(ciNestCount), "the number of loop nests to test")
	tiers     = flag.String("tiers", "", "comma-separated tiers that run every kernel (default baseline, and a sample in the others)")
	devices   = flag.String("devices", "", "comma-separated devices to test (default all)")
	optimize  = flag.Bool("optimize", true, "build the oracle as users do; false builds it with -N -l")
	keep      = flag.String("keep", "", "only build, and leave the programs and their source in this `directory`")
)

const kernelsPerProgram = 500

// buildProgram uses an overlay to build the program as a package inside this one, so that it may import internal packages.
func buildProgram(t *testing.T, outputDirectory string, first, kernelCount, nestCount uint64) (program string) {
	goTool, err := exec.LookPath("go")
	if err != nil || testing.Short() {
		t.Skip("the test needs the go command, and builds programs")
	}
	here, _ := os.Getwd()
	program = filepath.Join(outputDirectory, fmt.Sprint("fuzz-", first))
	overlay, _ := json.Marshal(map[string]any{"Replace": map[string]string{filepath.Join(here, "program", "main.go"): program + ".go.txt"}})
	for name, text := range map[string][]byte{program + ".go.txt": GenerateProgram(first, kernelCount, nestCount), program + ".json": overlay} {
		if err := os.WriteFile(name, text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	compilerFlags := "-gcflags=-dwarf=false"
	if !*optimize {
		compilerFlags += " -N -l"
	}
	command := exec.CommandContext(t.Context(), goTool, "build", "-overlay", program+".json", compilerFlags, "-ldflags=-s -w", "-o", program+".exe", "./program")
	command.Env = append(os.Environ(), "GOGC=400")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return program + ".exe"
}

func TestDevicesAgreeWithGo(t *testing.T) {
	if *kernels+*nests == 0 {
		t.Fatal("-kernels and -nests are 0")
	}
	t.Setenv("LANES_CACHE", "off")
	tierFlag := "-sample"
	if *tiers != "" {
		tierFlag = "-tiers=" + *tiers
	}
	for offset := uint64(0); offset < max(*kernels, *nests); offset += kernelsPerProgram {
		first, countFrom := *firstSeed+offset, func(total uint64) uint64 { return min(max(total, offset)-offset, kernelsPerProgram) }
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			t.Parallel()
			kernelCount, nestCount := countFrom(*kernels), countFrom(*nests)
			if *keep != "" {
				t.Skip("built", buildProgram(t, *keep, first, kernelCount, nestCount))
			}
			program, isDefaultCorpus := buildProgram(t, t.TempDir(), first, kernelCount, nestCount), first == 0 && kernelCount >= ciKernelCount
			output, err := exec.CommandContext(t.Context(), program, "-devices="+*devices, tierFlag, fmt.Sprint("-ops=", isDefaultCorpus)).CombinedOutput()
			if t.Logf("%s", output); err != nil || !strings.Contains(string(output), fmt.Sprintf(": %d kernels", kernelCount+nestCount)) {
				t.Error("the fuzz program failed:", err)
			}
			if isDefaultCorpus {
				testFailures(t, program)
			}
		})
	}
}

// testFailures shows that program fails when a device is wrong, and when it would compare less than its flags ask for.
func testFailures(t *testing.T, program string) {
	for flags, expected := range map[string]string{
		"-devices=check -tiers=baseline -kernels=30 -nests=0 -plant": "elements differ",
		"-devices=check -tiers=absent -kernels=1 -nests=0":           "LANES_TIER",
		"-devices=check,absent":                                      "absent",
		"-seed=1000000":                                              "select no kernel",
	} {
		output, err := exec.CommandContext(t.Context(), program, strings.Fields(flags)...).CombinedOutput()
		if err == nil || !strings.Contains(string(output), expected) {
			t.Errorf("%s: expected a failure with %q, got %v\n%s", flags, expected, err, output)
		}
	}
}
