package args

import (
	"math"
	"reflect"
	"testing"

	"github.com/lanes/lanes/internal/kernel/intrinsics"
	"github.com/lanes/lanes/op"
)

// Each value has its own layout, since its fields hold a different combination of types.
func TestLayoutCacheIsBounded(t *testing.T) {
	var block PackedArguments
	for combination := range 2 * maxLayoutCount {
		var value [16]any
		for i := range value {
			value[i] = [...]any{int8(0), uint8(0)}[combination>>i&1]
		}
		if err := block.Pack(value); err != nil || len(block.Layout.Parts) != 1+len(value) {
			t.Fatalf("combination %d: %v", combination, err)
		}
	}
	if count := countDescendants(root.Load()); count > maxLayoutCount {
		t.Errorf("%d layouts are cached, expected at most %d", count, maxLayoutCount)
	}
}

func countDescendants(s *Layout) (count int) {
	for _, child := range s.next.Range {
		count += 1 + countDescendants(child.(*Layout))
	}
	return count
}

type referenceKernel struct {
	scale    int
	operator any
}

func TestPackDoesNotAllocate(t *testing.T) {
	var block PackedArguments
	kernel := &referenceKernel{2, &referenceKernel{3, op.NewFunc(math.Sqrt)}}
	if count := testing.AllocsPerRun(100, func() { _ = block.Pack(kernel) }); count != 0 || block.Layout == nil {
		t.Errorf("Pack makes %v allocations and the layout %v, expected 0 and a layout", count, block.Layout)
	}
}

func TestFailedPackLeavesNoViews(t *testing.T) {
	var block PackedArguments
	type buffer struct {
		_ [0]*byte
		intrinsics.BufferHandle
	}
	kernel := struct {
		out   buffer
		field any
	}{field: 1}
	if err := block.Pack(kernel); err != nil || len(block.Views) != 1 {
		t.Fatalf("actual %d views and the error %v, expected 1 and nil", len(block.Views), err)
	}
	if kernel.field = "text"; block.Pack(kernel) == nil || block.Layout != nil || len(block.Views) != 0 {
		t.Errorf("actual layout %v and %d views for a string field, expected an error and neither", block.Layout, len(block.Views))
	}
}

// The loop reuses one box on the stack.
func TestSnapshotCopiesTheBox(t *testing.T) {
	var block PackedArguments
	var snapshots []any
	for scale := range 2 {
		var kernel any = referenceKernel{scale: scale}
		if err := block.Pack(kernel); err != nil {
			t.Fatal(err)
		}
		snapshots = append(snapshots, block.Snapshot(kernel))
	}
	if expected := []any{referenceKernel{scale: 0}, referenceKernel{scale: 1}}; !reflect.DeepEqual(snapshots, expected) {
		t.Errorf("actual snapshots %+v, expected %+v", snapshots, expected)
	}
}

func TestSnapshotCopiesVariables(t *testing.T) {
	var block PackedArguments
	inner := &referenceKernel{scale: 3}
	kernel := &referenceKernel{1, referenceKernel{2, inner}}
	if err := block.Pack(kernel); err != nil {
		t.Fatal(err)
	}
	actual, expected := block.Snapshot(kernel), &referenceKernel{1, referenceKernel{2, &referenceKernel{scale: 3}}}
	if kernel.scale, inner.scale = 0, 0; !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual snapshot %+v, expected %+v", actual, expected)
	}
}
