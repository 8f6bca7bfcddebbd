package abi

// NodeBits is the number of low bits of a position. A position orders the launches of a stream: it is a command's sequence number,
// followed by the launch's step within a graph, or else by 0.
const NodeBits = 16

// PTXHeader precedes the argument block in a PTX kernel's only parameter.
type PTXHeader struct {
	Status     uint64 // the device address of the stream's PTXStatus, or in a graph of a PTXReplay
	Report     uint64 // the device address of the stream's PTXReport; unused in a graph
	Position   uint64 // in a graph, relative to PTXReplay.Position. It is copied to Report.Sequence
	FirstCheck uint64 // added to an index into Artifact.Faults, for Report.Check
	Extent     [3]int64
	// FirstGroup is added to the group's Y and Z, since a grid has at most 65535 groups along those axes.
	FirstGroup [2]uint32
}

// PTXStatus is the device memory through which a stream's kernels stop one another. All its bits start as ones.
type PTXStatus struct {
	// StopPosition is the lowest position that has failed. A thread that lowers it writes the report, and one at or after it exits.
	// So a fault does not stop an earlier node of a graph that runs at the same time.
	StopPosition uint64
	IsActive     uint32 // once it is 0, a thread that starts or polls fails with CancelledCheck
	// LastTick is the time, in about a millisecond, at which a poll last copied PTXReport.IsActive to IsActive. The host's own write
	// to device memory waits if its hardware queue, which streams share, is behind a running kernel.
	LastTick   uint32
	IsUnlocked uint32 // a spin lock for the report, among the nodes of a graph
}

// PTXReport is the host memory of a stream that its kernels access.
type PTXReport struct {
	Report
	IsActive uint32 // 0 once the stream is cancelled
}

// PTXReplay is the device memory that binds a graph to a stream and a command, since the parameters of its nodes are fixed.
type PTXReplay struct {
	Status, Position uint64
	ReportDistance   uint64 // from Status to the PTXReport
}

// maxStaticShared is the most shared memory that a PTX kernel declares.
const maxStaticShared = 48 << 10

// UsesExternShared reports whether the launch of a PTX kernel allocates its shared memory, which is then declared without a size.
func (m *Metadata) UsesExternShared() bool {
	return m.SharedSize > maxStaticShared || len(m.SharedArrays) > 0
}
