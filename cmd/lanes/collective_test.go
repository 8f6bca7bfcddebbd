package main

import (
	"math"
	"os"
	"os/exec"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/lanes/lanes/internal/collective/launcher"
	"github.com/lanes/lanes/internal/suite/bench"
)

// TestMain runs the command if the test binary was started as a rank by --spawn, or by a benchmark.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && (os.Args[1] == "collective" || os.Args[1] == bench.FirstSortCommand) {
		main()
	}
	debug.SetGCPercent(400) // the compiler allocates much, and its live heap is small
	m.Run()
}

func TestCollective(t *testing.T) {
	if err := launcher.CheckInstalled("go"); err != nil && os.Getenv("LANES_TEST_RANKS_REQUIRED") == "" {
		t.Skip(err)
	}
	const line = "collective --device go --spawn 3 -n 1 -w 0 "
	expectRun(t, line+"-b 1k -e 4KiB -f 4 -d Half --min-busbw 1e6", exitFailed, "        4096         2048   float16    sum    -1", "below --min-busbw")
	types, typeCount := "u8,bf16", 2
	if os.Getenv("CI") != "" {
		types, typeCount = "all", 10
	}
	all := parseRecords(t, expectRun(t, line+"--op all --reduce all -b 960 -e 960 --json --type "+types, exitPassed))
	if expected := 2 * typeCount * (3*4 + 4); len(all) != expected {
		t.Errorf("%d records, expected %d", len(all), expected)
	}
	for _, r := range all {
		factor := map[any]float64{"allreduce": 4. / 3, "allgather": 2. / 3, "reducescatter": 2. / 3, "alltoall": 2. / 3, "reduce": 1, "broadcast": 1, "sendrecv": 1}[r["op"]]
		if r["wrong"] != 0. || r["size"] != 960. || math.Abs(r["busbw"].(float64)*1e9*r["seconds"].(float64)-960*factor) > 1e-6 {
			t.Error(r)
		}
	}
}

func TestCollectiveUsage(t *testing.T) {
	for flags, expected := range map[string]string{
		"--op gossip": "allreduce, reduce", "--type int16": "bf16", "-o avg": "prod", "-b 2K -e 1k": "--minbytes 2048 exceeds --maxbytes 1024",
		"-f 1": "--stepfactor must be at least 2, got 1", "-b lots": `must be a positive integer, got "lots"`, "-n 0": "--iters must be positive, got 0",
		"--spawn 0": "--spawn must be in [1, 1024], got 0", "-w -1": "--warmups must be non-negative, got -1", "-r -1": "--root must be non-negative, got -1",
		"--timeout -1s": "--timeout must be non-negative, got -1s", "--min-busbw NaN": "--min-busbw must be non-negative, got NaN",
		"-r 1": "--root must be less than the rank count 1, got 1",
	} {
		expectRun(t, "collective "+flags, exitUsage, expected)
	}
}

func TestMissingLibraryErrorHasInstallAdvice(t *testing.T) {
	command := exec.Command(os.Args[0], "collective", "--device", "go")
	command.Env = append(os.Environ(), "LANES_MPI=/nowhere/libmpi.so.12")
	if output, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != exitUnavailable || !strings.Contains(string(output), "install MPICH or Open MPI") {
		t.Errorf("%v: %s", command.ProcessState, output)
	}
}
