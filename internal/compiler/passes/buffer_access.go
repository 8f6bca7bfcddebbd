package passes

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/internal/compiler/analysis"
	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/compiler/ir"
)

// computeBufferAccess is a mod/ref analysis of the kernel's buffers. It sets Read, Written and MinAccessBytes of each.
func computeBufferAccess(c *compilation) error {
	pointsTo := c.getPointsTo()
	recordAccess := func(pointer *ir.Value, size int64, reads, writes bool) {
		for _, object := range pointsTo.Targets(pointer) {
			if buffer := object.Buffer; buffer != nil {
				buffer.Read, buffer.Written = buffer.Read || reads, buffer.Written || writes
				buffer.MinAccessBytes = min(cmp.Or(buffer.MinAccessBytes, abi.MaxAlign), size)
			}
		}
	}
	for v := range c.Body.All() {
		switch {
		case v.Op.IsAccess():
			recordAccess(v.Args[0], v.AccessSize(), v.Op.Reads(), v.Op.Writes())
		case v.Op == ir.OpAsyncCopy:
			recordAccess(v.Args[0], v.AccessSize(), false, true)
			recordAccess(v.Args[1], v.AccessSize(), true, false)
		}
	}
	return nil
}

// markReadOnlyLoads sets ReadOnly on each load of global memory that the launch cannot write:
// a table, or a buffer that is not written, aliases no other, and has no write pending from an earlier kernel.
func markReadOnlyLoads(c *compilation) error {
	pointsTo := c.getPointsTo()
	isWritten := map[*abi.Buffer]bool{}
	for i := range c.Buffers {
		isWritten[&c.Buffers[i]] = c.Buffers[i].Written || !c.Disjoint || c.GraphNode.HasPendingWrite(i)
	}
	mayBeWritten := func(object *analysis.MemoryObject) bool { return isWritten[object.Buffer] }
	for v := range c.Body.All() {
		if (v.Op == ir.OpLoad || v.Op == ir.OpLoadVector) && v.Space == ir.Global {
			v.ReadOnly = !slices.ContainsFunc(pointsTo.Targets(v.Args[0]), mayBeWritten)
		}
	}
	return nil
}
