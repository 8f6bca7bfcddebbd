package lanes_test

import (
	"cmp"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/compiler/ir"
	"github.com/lanes/lanes/internal/runtime/driver"
	"github.com/lanes/lanes/internal/runtime/driver/faultinject"
)

func TestProgramCacheEvictsOnlyUnusedVariants(t *testing.T) {
	const variantLimit, sizeCount, faultingSize = 64, 100, 2
	var mutex sync.Mutex
	var loadCounts [sizeCount + 1]int // by group size
	var unloaded []driver.Program
	var blockedProgram, faultedProgram driver.Program
	faults := faultinject.OnLaunch(func(l *driver.Launch, launch func() error) error {
		switch {
		case l.KernelType == reflect.TypeFor[gatedAdd]():
			blockedProgram = cmp.Or(blockedProgram, l.Program)
		case l.Extent[0] == faultingSize:
			faultedProgram = l.Program
		}
		return launch()
	})
	faults.Load = func(k *ir.Kernel) {
		if k.Aligned { // Compile also loads a general variant
			loadCounts[k.GroupSize()]++
		}
	}
	faults.Unload = func(p driver.Program) {
		mutex.Lock()
		defer mutex.Unlock()
		unloaded = append(unloaded, p)
	}
	device := faultinject.Open(t, faults)
	q, blocked, faulted := device.Queue(t.Context()), device.Queue(t.Context()), device.Queue(t.Context())
	g, b := newGate(t, q), lanes.Alloc[int32](q, sizeCount)
	result, short := lanes.Alloc[int32](q, 1), lanes.Alloc[int32](q, 1)
	g.launch(blocked, add{result, result, 1})
	faulted.Launch(lanes.Groups(1).Of(faultingSize), add{short, short, -1})
	expectError(t, faulted.Wait(), "index out of range")

	clear(loadCounts[:])
	for size := 3; size <= sizeCount; size++ {
		if err := device.Compile(lanes.Groups(1).Of(size), gatedAdd{add{b, b, 1}, g.flags}); err != nil {
			t.Fatal(err)
		}
		q.Launch(lanes.Groups(1).Of(size), add{b, b, 1})
		q.Launch(lanes.Over(1), add{b, b, 0}) // always recently used
		if err := q.Wait(); err != nil {
			t.Fatal(err)
		}
	}
	q.Launch(lanes.Groups(1).Of(3), add{b, b, 1})
	expectContents(t, q, b.Slice(2, 4), sizeCount-1, sizeCount-3)
	if loadCounts[0] != 0 || loadCounts[3] != 3 {
		t.Errorf("%d loads of the recent variant and %d with group size 3, expected 0 and 3", loadCounts[0], loadCounts[3])
	}
	g.open()
	expectContents(t, blocked, result, 1)
	_ = device.Close() // it waits for the unloads
	runtime.KeepAlive(faulted)
	if blockedProgram == nil || faultedProgram == nil {
		t.Fatalf("the blocked program is %v and the faulted one %v, expected two programs", blockedProgram, faultedProgram)
	}
	if slices.Contains(unloaded, blockedProgram) || slices.Contains(unloaded, faultedProgram) {
		t.Error("a program was unloaded during its launch, or before its faulted queue was closed")
	}
	if expected := 2 * (sizeCount - 2 - variantLimit); len(unloaded) < expected {
		t.Errorf("%d programs were unloaded, expected at least %d", len(unloaded), expected)
	}
}
