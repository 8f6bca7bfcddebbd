package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/compiler/target"
	"github.com/lanes/lanes/internal/escape"
	"github.com/lanes/lanes/internal/kernel/args"
	"github.com/lanes/lanes/internal/kernel/intrinsics"
	"github.com/lanes/lanes/internal/runtime/cache"
)

// Grid is the work-items of a launch.
type Grid struct {
	Dims    int
	Extent  [3]int // in work-items
	Group   [3]int // zero without groups
	Warp    int
	PerCore int   // resident groups for each streaming multiprocessor; 0 for no constraint
	FMA     bool  // products are fused with sums in user code
	Err     error // if set, the other fields are valid substitutes, from which the buffers to poison are found
}

func (g *Grid) itemCount() int { return g.Extent[0] * g.Extent[1] * g.Extent[2] }

// Launch queues a kernel. Neither grid nor kernel's box escapes, so the caller allocates nothing.
func (q *Queue) Launch(grid *Grid, kernel any) {
	c := newCommand("Queue.Launch")
	var key cache.Key
	err := c.packLaunch(&key, grid, kernel)
	if err != nil {
		args.VisitBuffers(kernel, func(view intrinsics.View, elemSize int) { c.addAccess(q.device, "", view, elemSize, modeWrite) })
	} else {
		c.program, err = q.device.programs.Acquire(q.ctx, &key, c.arguments.Bytes, &grid.Extent)
		if grid.Err != nil {
			err = grid.Err
		}
		if c.program == nil && q.ctx.Err() != nil {
			c.abandoned, c.isBlocking = &abandonedLaunch{key, *grid}, true
		}
	}
	if err == nil && len(c.program.SharedArrays) > 0 && grid.itemCount() > 0 {
		c.launch.DynamicSharedSize, err = q.device.programs.ComputeDynamicSharedSize(c.program, c.arguments.Bytes, grid.Extent)
	}
	c.err = err
	c.addLaunchAccesses(q.device, grid)
	if err == nil && grid.itemCount() > 0 {
		if q.GetTarget().Backend == target.NoCode { // the go device runs the value itself, after Launch has returned
			c.launch.Kernel = c.arguments.Snapshot(kernel)
		}
		c.launch.Extent = grid.Extent
		c.launch.KernelType, c.launch.Arguments = c.arguments.Layout.Parts[0].Type, c.arguments.Bytes
		if c.kind = kindLaunch; len(c.program.Prints) > 0 {
			c.kind, c.isBlocking = kindPrintingLaunch, true
		}
	}
	q.issue(c)
}

// addLaunchAccesses adds an access for each buffer of c, a launch on d.
func (c *command) addLaunchAccesses(d *Device, grid *Grid) {
	// An empty range writes nothing, unless its size may be the length of an out-of-range Slice.
	isEmpty := grid.Err == nil && grid.itemCount() == 0 && !slices.ContainsFunc(c.arguments.Views, func(v intrinsics.View) bool { return CheckView(v) != nil })
	var compiled []abi.Buffer
	if c.program != nil {
		compiled = c.program.GetBufferAccesses()
	}
	views := c.arguments.Views
	for i := range views {
		mode := modeWrite // the conservative assumption for a kernel that did not compile
		if c.program != nil {
			mode = getAccessMode(&compiled[i])
		}
		if isEmpty {
			mode = 0
		} else if mode == 0 && grid.Err != nil {
			mode = modeWrite // the substitute for an invalid range may have made the buffer's writes dead code
		}
		buffer := &c.arguments.Layout.Buffers[i]
		c.launch.Buffers = append(c.launch.Buffers, c.addAccess(d, buffer.Name, views[i], buffer.ElemSize, mode))
	}
}

func (q *Queue) launch(c *command) (err error) {
	// The tier is selected here, not when c is issued, which may be thousands of launches earlier.
	var timer cache.Timer
	c.program, timer = q.device.programs.Select(c.program, c.launch.Arguments, &c.launch.Extent)
	c.arguments.Bytes = c.program.CompleteArguments(c.launch.Arguments, &c.launch.Extent)
	c.launch.Program, c.launch.Arguments = c.program.Loaded, c.arguments.Bytes
	if timer == nil {
		err = q.stream.Launch(c.sequence, &c.launch)
	} else {
		err = q.submitTimed(c, timer, func() error { return q.stream.Launch(c.sequence, &c.launch) })
	}
	if err != nil {
		return c.stack.addCaller(fmt.Errorf("launching %v: %w", c.launch.KernelType, err))
	}
	return nil
}

func getAccessMode(buffer *abi.Buffer) (m accessMode) {
	if buffer.Read {
		m |= modeRead
	}
	if buffer.Written {
		m |= modeWrite
	}
	return m
}

// GetTarget returns what kernels on q are compiled for. The caller must not modify it.
func (q *Queue) GetTarget() *target.Target { return q.device.programs.GetTarget() }

// Compile compiles and loads the program that a launch of kernel over grid would use, and one that serves any buffers.
func (d *Device) Compile(grid *Grid, kernel any) error {
	c := newCommand("Device.Compile")
	defer c.recycle()
	var key cache.Key
	err := c.packLaunch(&key, grid, kernel)
	if err != nil {
		return err
	}
	return cmp.Or(grid.Err, d.programs.Precompile(key, c.arguments.Bytes, grid.Extent))
}

// packLaunch packs kernel into c, and fills key, which is zero, with the key of its program.
func (c *command) packLaunch(key *cache.Key, grid *Grid, kernel any) error {
	if kernel == nil {
		return errors.New(c.call + ": the kernel is nil")
	}
	if v, ok := escape.HideBox(kernel).(interface{ VendorCode() intrinsics.VendorCode }); ok {
		code := v.VendorCode()
		kernel, key.VendorSource = code.Kernel, code.Source
	}
	if err := c.arguments.Pack(kernel); err != nil {
		return err
	}
	key.Layout, key.Dims, key.Warp, key.PerCore, key.FMA = c.arguments.Layout, grid.Dims, grid.Warp, grid.PerCore, grid.FMA
	key.Group = grid.Group
	var maxLength int
	key.Aligned, key.Disjoint, maxLength = summarizeBuffers(&c.arguments)
	key.IndicesFitInt32 = max(maxLength, grid.itemCount()) <= target.MaxInt32Count
	return nil
}
