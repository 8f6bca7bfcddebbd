package ptx

import (
	"fmt"
	"unsafe"

	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/compiler/target"
)

const axes = "xyz"

func extentOffset(axis int64) int64 { return int64(unsafe.Offsetof(abi.PTXHeader{}.Extent)) + 8*axis }

func (p *printer) groupID(to string, axis int64) {
	p.line("mov.u32 %s, %%ctaid.%c", to, axes[axis])
	if axis > 0 {
		p.line("ld.param.u32 %%tr3, [params+%d]", int64(unsafe.Offsetof(abi.PTXHeader{}.FirstGroup))+4*(axis-1))
		p.line("add.u32 %s, %[1]s, %%tr3", to)
	}
}

// position sets the register %pos for an axis. If IndicesFitInt32 is set, %tr0 has it too.
func (p *printer) position(axis int64) {
	p.groupID("%tr0", axis)
	p.line("mov.u32 %%tr2, %%tid.%c", axes[axis])
	if p.kernel.Dims == 1 && p.kernel.GroupSize() == 0 && axis == 0 && p.kernel.Schedule.ThreadGroup.Size == 0 {
		p.line("mov.u32 %%tr1, %d", abi.DefaultGroupSize)
	} else {
		p.line("mov.u32 %%tr1, %%ntid.%c", axes[axis])
	}
	if p.kernel.IndicesFitInt32 {
		p.line("mad.lo.u32 %%tr0, %%tr0, %%tr1, %%tr2")
		p.line("cvt.u64.u32 %%pos%d, %%tr0", axis)
	} else {
		p.line("cvt.u64.u32 %%td0, %%tr2")
		p.line("mad.wide.u32 %%pos%d, %%tr0, %%tr1, %%td0", axis)
	}
}

// prologue exits the threads that pad the last group, and all threads if the queue has failed or is cancelled.
func (p *printer) prologue() {
	if p.kernel.GroupSize() == 0 {
		for axis := range int64(p.kernel.Dims) {
			p.position(axis)
			if p.kernel.IndicesFitInt32 {
				p.line("ld.param.u32 %%tr1, [params+%d]", extentOffset(axis))
				p.line("setp.ge.u32 %%tp0, %%tr0, %%tr1")
			} else {
				p.line("ld.param.u64 %%td0, [params+%d]", extentOffset(axis))
				p.line("setp.ge.u64 %%tp0, %%pos%d, %%td0", axis)
			}
			p.line("@%%tp0 exit")
		}
	}
	p.line("mov.u32 copies, 0")
	p.loadStatus()
}

// formatLaunchBounds returns the directives for a launch without groups, whose Schedule has this group size. Sizes share
// their text, so that the driver's cache has the code. Small groups are for launches that cannot fill the GPU: ptxas may then
// spend registers on loads in flight, rather than save them for occupancy.
func formatLaunchBounds(size int) string {
	switch {
	case size == 0:
		return fmt.Sprint(".maxntid ", abi.DefaultGroupSize)
	case size < abi.DefaultGroupSize:
		return fmt.Sprint(".maxntid ", abi.DefaultGroupSize/2, "\n.minnctapersm 4")
	}
	return fmt.Sprint(".maxntid ", target.MaxThreadGroupSize)
}
