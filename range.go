package lanes

import (
	"errors"
	"fmt"
	"math"

	"github.com/lanes/lanes/internal/compiler/target"
	"github.com/lanes/lanes/internal/runtime/engine"
)

// Range is the work-items of a launch: CUDA's grid and block sizes. [Over] and [Groups] create one.
// An invalid Range fails the launch.
type Range struct {
	count, groupSize        dimensions // groupSize has rank 0 without groups
	warpSize, groupsPerCore int
	hasFMA                  bool
	err                     error // from an invalid call of a method
}

// dimensions is a size along 1 to 3 axes. The other axes have size 1.
type dimensions struct {
	rank  int
	sizes [3]int
}

// set works in place, since each launch would pay for the copies of a result.
func (d *dimensions) set(sizes ...int) {
	d.rank, d.sizes[0], d.sizes[1], d.sizes[2] = len(sizes), 1, 1, 1
	for axis := range min(len(sizes), 3) {
		d.sizes[axis] = sizes[axis]
	}
}

func (d dimensions) String() string { return fmt.Sprint(d.sizes[:min(d.rank, 3)]) }

// Over returns a range of exactly n work-items, in 1 to 3 dimensions. They have no barriers, shared memory or warp
// operations, which need a range from [Groups].
func Over(n ...int) (r Range) {
	r.count.set(n...)
	r.warpSize = 32
	return r
}

// Groups returns a range of n whole groups (CUDA's thread blocks), in 1 to 3 dimensions.
// Each has 256 work-items, unless [Range.Of] sets another size.
func Groups(n ...int) (r Range) {
	r.count.set(n...)
	r.groupSize.set(256)
	r.warpSize = 32
	return r
}

// Of sets the size of each group of a range from [Groups], in 1 to 3 dimensions: at most 1024 work-items,
// and at most 64 along Z.
func (r Range) Of(size ...int) Range {
	switch {
	case !r.hasGroups():
		var d dimensions
		d.set(size...)
		r.err = fmt.Errorf("Range.Of: size %v requires a range from lanes.Groups, as in lanes.Groups(n).Of(256)", d)
	case len(size) == 0:
		r.err = errors.New("Range.Of: size has 0 dimensions, expected 1 to 3, as in lanes.Groups(n).Of(256)")
	default:
		r.groupSize.set(size...)
	}
	return r
}

// Warp sets the number of lanes in a warp: 32, or 64 on a device whose Info.MaxWarp is 64.
func (r Range) Warp(lanes int) Range {
	r.warpSize = lanes
	return r
}

// PerCore limits the registers of each work-item, so that a streaming multiprocessor of an NVIDIA GPU has enough for
// the given number of resident groups, from 1 to 32. It is the second argument of CUDA's __launch_bounds__, and needs
// a range from [Groups]. It changes no result, and other devices ignore it.
func (r Range) PerCore(groups int) Range {
	if !r.hasGroups() || groups < 1 || groups > maxGroupsPerCore {
		r.err = fmt.Errorf("Range.PerCore(%d): requires a range from lanes.Groups and a value in [1, %d], as in lanes.Groups(n).PerCore(2)",
			groups, maxGroupsPerCore)
		return r
	}
	r.groupsPerCore = groups
	return r
}

// WithFMA compiles the kernel with fused multiply-adds, which round once, as nvcc does by default.
// Results have the same bits on every compiled device, because only the syntax decides what is fused:
//
//   - x*y + z, x*y - z, z + x*y, z - x*y, z += x*y and z -= x*y are fused, for float32 and float64, with or without
//     parentheses around the product.
//   - Of two products, the right one is fused: a*b + c*d is FMA(c, d, a*b).
//   - Any other product is rounded: one that is converted, as in float32(x*y) + z, negated, assigned, passed or returned.
//     A constant expression is evaluated as in Go.
//
// It applies to Run and to the functions that Run calls, except those of lanes' own packages, whose results do not change.
// The go device ignores it: there the Go compiler decides, and fuses on arm64 and with GOAMD64=v3, by its own rules.
func (r Range) WithFMA() Range {
	r.hasFMA = true
	return r
}

const (
	maxGroupsPerCore = 32
	maxGroupSize     = 1024
	maxGroupDepth    = 64
	maxLinearCount   = math.MaxInt32 * 256 // the work-items of a GPU's largest one-dimensional grid
)

func (r *Range) hasGroups() bool { return r.groupSize.rank > 0 }

// fillGrid fills g, which is zero. It replaces the invalid parts of r with valid ones, so that the kernel can be compiled to find the buffers to poison.
func (r *Range) fillGrid(g *engine.Grid) {
	g.Dims, g.Warp, g.PerCore, g.FMA = max(r.count.rank, r.groupSize.rank), r.warpSize, r.groupsPerCore, r.hasFMA
	g.Extent = r.count.sizes
	g.Err = r.validate()
	if g.Err != nil {
		g.Dims, g.Extent, g.Warp = 3, [3]int{1, 1, 1}, 32
	}
	if r.hasGroups() {
		if g.Group = r.groupSize.sizes; g.Err != nil && r.validateGroupSize() != nil {
			g.Group = [3]int{256, 1, 1}
		}
		for axis, size := range g.Group {
			g.Extent[axis] *= size
		}
	}
}

func (r *Range) validate() error {
	constructor := "lanes.Over"
	if r.hasGroups() {
		constructor = "lanes.Groups"
	}
	switch n := &r.count.sizes; {
	case r.err != nil:
		return r.err
	case r.count.rank == 0 && n[0] == 0:
		return errors.New("the zero Range is invalid; create one with lanes.Over or lanes.Groups")
	case r.count.rank < 1 || r.count.rank > 3:
		return fmt.Errorf("%s: n has %d dimensions, expected 1 to 3", constructor, r.count.rank)
	case r.warpSize != 32 && r.warpSize != 64:
		return fmt.Errorf("Range.Warp(%d): lanes must be 32 or 64", r.warpSize)
	case min(n[0], n[1], n[2]) < 0:
		return fmt.Errorf("%s: n = %v has a negative size", constructor, r.count)
	case !r.hasGroups() && r.count.rank == 1:
		if n[0] > maxLinearCount {
			return fmt.Errorf("lanes.Over: n = %d exceeds the limit of %d work-items in one dimension", n[0], maxLinearCount)
		}
		return nil
	case max(n[0], n[1], n[2]) > math.MaxInt32:
		return fmt.Errorf("%s: n = %v exceeds the limit of %d along an axis", constructor, r.count, math.MaxInt32)
	}
	total := 1.0
	for axis, n := range &r.count.sizes {
		total *= float64(n) * float64(max(r.groupSize.sizes[axis], 1))
	}
	if err := r.validateGroupSize(); err != nil || total <= target.MaxCount {
		return err
	}
	return fmt.Errorf("%s: n = %v has %.0f work-items, which exceeds the limit of %d", constructor, r.count, total, target.MaxCount)
}

func (r *Range) validateGroupSize() error {
	switch n := &r.groupSize.sizes; {
	case !r.hasGroups():
	case r.groupSize.rank > 3:
		return fmt.Errorf("Range.Of: size has %d dimensions, expected 1 to 3", r.groupSize.rank)
	case min(n[0], n[1], n[2]) < 1 || max(n[0], n[1]) > maxGroupSize || n[2] > maxGroupDepth || n[0]*n[1]*n[2] > maxGroupSize:
		return fmt.Errorf("Range.Of: size = %v, expected 1 to %d work-items and at most %d along Z", r.groupSize, maxGroupSize, maxGroupDepth)
	}
	return nil
}
