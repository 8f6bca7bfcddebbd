package abi

// OpenCLLayout describes the parameters of an OpenCL kernel. They are, in order: an OpenCLHeader followed by the
// argument block; an OpenCLStatus; Constants; the UsedBuffers; and, if the kernel has SharedArrays, all its shared memory.
type OpenCLLayout struct {
	BlockSize   int    // of the first parameter
	ByReference bool   // the first parameter is too large to pass by value, and is a memory object
	Constants   []byte // the kernel's tables, each at a multiple of MaxAlign
	UsedBuffers []int  // indices into Metadata.Buffers
	LocalSize   [3]int // if the kernel has groups
}

// OpenCLFixedParameters is the number of parameters before the buffers.
const OpenCLFixedParameters = 3

// OpenCLHeader precedes the argument block, in which a buffer's address is its offset in its memory object.
type OpenCLHeader struct {
	Sequence, FirstCheck uint64 // as in PTXHeader
	Extent, FirstGroup   [3]int64
}

// OpenCLStatus is a queue's memory for faults and cancellation. A work-item that starts or polls with either flag set exits.
type OpenCLStatus struct {
	Failed    uint32 // set by the first work-item to fault, which writes the Report
	Cancelled uint32 // set by the host
	// StoppedSequence is the first launch in which a work-item exited for Cancelled while Failed was clear. It takes
	// precedence over the Report, since the work-items that depend on that one may then fault.
	StoppedSequence uint64
	Report
}
