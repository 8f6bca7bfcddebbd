package cuda

import (
	"unsafe"

	"github.com/lanes/lanes/internal/runtime/driver"
)

// graphVersion is the first driver version with edge data. Earlier drivers replay a graph as single commands.
const graphVersion = 12030

var graphLibrary = library.NewExtension()

func declareForGraphs(name string) function { return function{graphLibrary.Declare(name)} }

var (
	cuLaunchKernelEx       = declareForGraphs("cuLaunchKernelEx")
	cuGraphCreate          = declareForGraphs("cuGraphCreate")
	cuGraphDestroy         = declareForGraphs("cuGraphDestroy")
	cuGraphAddKernelNode   = declareForGraphs("cuGraphAddKernelNode")
	cuGraphAddMemcpyNode   = declareForGraphs("cuGraphAddMemcpyNode")
	cuGraphAddMemsetNode   = declareForGraphs("cuGraphAddMemsetNode")
	cuGraphAddDependencies = declareForGraphs("cuGraphAddDependencies_v2")
	cuGraphInstantiate     = declareForGraphs("cuGraphInstantiateWithFlags")
	cuGraphLaunch          = declareForGraphs("cuGraphLaunch")
	cuGraphExecDestroy     = declareForGraphs("cuGraphExecDestroy")
)

// launchConfig is CUlaunchConfig.
type launchConfig struct {
	grid, group    [3]uint32
	sharedSize     uint32
	stream         uintptr
	attributes     *launchAttribute
	attributeCount uint32
}

// launchAttribute is CUlaunchAttribute.
type launchAttribute struct {
	id    uint32
	value [8]uint64
}

// dependentLaunch is CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION.
var dependentLaunch = launchAttribute{id: 6, value: [8]uint64{1}}

// kernelParameters is CUDA_KERNEL_NODE_PARAMS_v1.
type kernelParameters struct {
	function    uintptr
	grid, group [3]uint32
	sharedSize  uint32
	parameters  *[1]unsafe.Pointer
	_           uintptr
}

// memcpyParameters is CUDA_MEMCPY3D.
type memcpyParameters struct {
	src, dst             memcpyOperand
	width, height, depth int
}

type memcpyOperand struct {
	_            [4]int // the origin and the level of detail
	memoryType   uint32
	host, device uintptr
	_            [4]int // an array, a reserved word, the pitch and the height
}

func newMemcpyOperand(s driver.Span) memcpyOperand {
	const hostMemory, deviceMemory = 1, 2
	if s.Memory.Host != nil {
		return memcpyOperand{memoryType: hostMemory, host: copyAddress(s)}
	}
	return memcpyOperand{memoryType: deviceMemory, device: copyAddress(s)}
}

// memsetParameters is CUDA_MEMSET_NODE_PARAMS.
type memsetParameters struct {
	dst           uintptr
	_             int    // the pitch
	_             uint32 // the value
	elemSize      uint32
	width, height int
}

// edgeData is CUgraphEdgeData: the source's port, the destination's, and the type. Zero is an ordinary dependency.
type edgeData [8]byte

var programmaticEdge = edgeData{1, 0, 1}
