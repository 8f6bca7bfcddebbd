package backend_test

import (
	"bytes"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/arch/x86/x86asm"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/compiler"
	"github.com/lanes/lanes/internal/compiler/assumption"
	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/compiler/ir"
	"github.com/lanes/lanes/internal/compiler/target"
	"github.com/lanes/lanes/internal/kernel/args"
)

var update = flag.Bool("update", false, "write the golden files")

// forEachArtifact calls test with each kernel's Artifact for each back end, and the name of its golden file.
func forEachArtifact(t *testing.T, test func(t *testing.T, a *abi.Artifact, fileName string)) {
	hopper := target.NewPTX(90, 13000)
	hopper.CoarseningThreshold, hopper.HasDependentLaunch = target.ComputeCoarseningThreshold(132), true
	targets := map[string]target.Target{
		"sm_90.ptx": hopper, "sm_75.ptx": target.NewPTX(target.Turing, 11000), "cl": target.NewOpenCL(),
		"avx2.asm": target.NewAMD64(target.AVX2), "avx512.asm": target.NewAMD64(target.AVX512),
	}
	for kernel, groupSize := range map[lanes.Kernel][3]int{saxpy{}: {}, checksum{}: {}, reverseSum{}: {64, 1, 1}} {
		layout := packArguments(t, kernel).Layout
		launch := target.Specialization{Dims: 1, Group: groupSize, Warp: 32, Aligned: true, Disjoint: true, IndicesFitInt32: true}
		for extension, device := range targets {
			fileName := reflect.TypeOf(kernel).Name() + "." + extension
			t.Run(fileName, func(t *testing.T) { test(t, generateArtifact(t, layout, device.Specialize(launch)), fileName) })
		}
	}
	const fileName = "weightedSum.tiled.sm_90.ptx"
	t.Run(fileName, func(t *testing.T) { test(t, generateTiledArtifact(t, hopper), fileName) })
	const nodeFileName = "checksum.node.sm_90.ptx"
	node := target.Specialization{Dims: 1, Warp: 32, Disjoint: true, GraphNode: target.GraphNode{IsNode: true, StartsEarly: true, PendingWrites: 1<<64 - 1}}
	t.Run(nodeFileName, func(t *testing.T) {
		test(t, generateArtifact(t, packArguments(t, checksum{}).Layout, hopper.Specialize(node)), nodeFileName)
	})
}

func packArguments(t *testing.T, kernel lanes.Kernel) *args.PackedArguments {
	var arguments args.PackedArguments
	if err := arguments.Pack(kernel); err != nil {
		t.Fatal(err)
	}
	return &arguments
}

func generateArtifact(t *testing.T, layout *args.Layout, variant target.Variant) *abi.Artifact {
	k, err := compiler.Compile(layout, variant, nil)
	if err != nil {
		t.Fatal(err)
	}
	a, err := compiler.Generate(k)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// generateTiledArtifact returns weightedSum in the specialized tier, with four work-items for each thread.
func generateTiledArtifact(t *testing.T, device target.Target) *abi.Artifact {
	const rowCount, width = 100, 1024
	arguments := packArguments(t, weightedSum{})
	launch := target.Specialization{Dims: 1, Warp: 32, Aligned: true, Disjoint: true, IndicesFitInt32: true}
	baseline := generateArtifact(t, arguments.Layout, device.Specialize(launch))
	for i, length := range []int64{rowCount, rowCount * width, width} {
		ir.Encode(ir.I64, arguments.Bytes[baseline.Buffers[i].Offset+8:], length)
	}
	program := &baseline.RangeProgram
	assumed, _ := assumption.NewEvaluator(program).Evaluate(arguments.Bytes, [3]int{width, 1, 1})
	launch.Assumptions = assumed.Widen(program, assumption.KeepConstants).Encode(program)
	launch.Schedule = target.Schedule{Tile: [3]int{4, 1, 1}, UnrollFactor: 2}
	launch.Schedule.ThreadGroup.Size = 64
	return generateArtifact(t, arguments.Layout, device.Specialize(launch))
}

func TestGoldenOutput(t *testing.T) {
	forEachArtifact(t, func(t *testing.T, a *abi.Artifact, fileName string) {
		path, actual := filepath.Join("testdata", fileName), formatArtifact(t, a)
		if *update {
			if err := os.WriteFile(path, []byte(actual), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		expected, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(expected), actual); diff != "" {
			t.Errorf("%s (-expected +actual):\n%s", path, diff)
		}
	})
}

var sourceDirectory = regexp.MustCompile(`(?m)^(\.file \d+ ").*/`)

// formatArtifact returns a's buffers, fault table and code as text.
func formatArtifact(t *testing.T, a *abi.Artifact) string {
	var text strings.Builder
	for _, buffer := range a.Buffers {
		fmt.Fprintf(&text, "// buffer %+v\n", buffer)
	}
	for i, site := range a.Faults {
		fmt.Fprintf(&text, "// fault %d at %s:%d, slot %d: %s\n", i, path.Base(a.Calls[site.Call].File), a.Calls[site.Call].Line, site.Slot, site.Format)
	}
	if !a.IsSIMD {
		return text.String() + sourceDirectory.ReplaceAllString(string(a.Code), "$1")
	}
	return fmt.Sprintf("%s// %+v\n%s", &text, a.CPU, disassemble(t, a.Code))
}

// disassemble returns the instructions of code, then a hex dump of the constants, which start at the lowest address that is loaded.
func disassemble(t *testing.T, code []byte) string {
	var text strings.Builder
	end := len(code)
	for offset := 0; offset < end; {
		if bytes.HasPrefix(code[offset:], []byte{0, 0}) { // padding
			end = offset
			break
		}
		instruction, err := x86asm.Decode(code[offset:], 64)
		if err != nil {
			t.Fatalf("decoding % x at offset %#x: %v", code[offset:min(offset+15, len(code))], offset, err)
		}
		fmt.Fprintf(&text, "%04x %s\n", offset, x86asm.IntelSyntax(instruction, uint64(offset), nil))
		offset += instruction.Len
		for _, operand := range instruction.Args {
			// x86asm reports no base for a RIP-relative operand of a vector instruction.
			if memory, ok := operand.(x86asm.Mem); ok && (memory.Base == x86asm.RIP || memory.Base == 0 && memory.Index == 0) && instruction.Op != x86asm.LEA {
				end = min(end, offset+int(memory.Disp))
			}
		}
	}
	return text.String() + hex.Dump(code[end:])
}

func TestArtifactSurvivesSerialization(t *testing.T) {
	forEachArtifact(t, func(t *testing.T, a *abi.Artifact, _ string) {
		var stream bytes.Buffer
		var decoded abi.Artifact
		if err := errors.Join(gob.NewEncoder(&stream).Encode(a), gob.NewDecoder(&stream).Decode(&decoded)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(a, &decoded, cmpopts.EquateEmpty()); diff != "" { // it panics on an unexported field
			t.Errorf("(-original +decoded):\n%s", diff)
		}
	})
}
