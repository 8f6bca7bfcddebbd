// Package target describes what a kernel is compiled for: a device's capabilities (Target), and the properties of a
// launch (Specialization). Both are comparable values without pointers, so they can be cache keys.
package target

// Backend selects the code generator.
type Backend uint8

// The back ends.
const (
	NoCode  Backend = iota // the device calls the kernel's Run method, and needs only metadata
	IR                     // for the sanitizer, which interprets it
	PTX                    // for NVIDIA GPUs
	OpenCLC                // OpenCL C 1.2
	AVX2                   // amd64 machine code
	AVX512                 // amd64 machine code
)

// Target is the capabilities of a device. Passes and back ends read these fields, and never a device's name.
type Target struct {
	Backend  Backend
	Features Features
	Limits

	// SubgroupSizes is the bitwise OR of the warp sizes that an OpenCL device runs as subgroups.
	// A launch whose groups consist of whole warps of such a size has FeatureShuffle.
	SubgroupSizes int

	Architecture     int // for PTX: 90 for sm_90
	DriverVersion    int // for PTX: 12040 for CUDA 12.4. It limits the PTX version
	MaxArgumentBytes int // for OpenCL C: the limit on the total size of a kernel's parameters

	// HasFloat32Division is set, for OpenCL C, if float32 division and square roots are correctly rounded.
	// Otherwise they are computed in float64.
	HasFloat32Division bool

	IsSIMD                bool // work-items are the lanes of CPU vectors, so only varying values are narrowed to 32 bits
	Prefer64BitAddressing bool // indices are not narrowed to 32 bits
	Yields                bool // work-items share OS threads, so spin loops must yield
	Lockstep              bool // all work-items of a group must reach each barrier, so control flow around it is predicated

	// UploadsPinnedMemory is set if the driver may read pinned memory when a command is submitted, before the stream's earlier commands have written it.
	UploadsPinnedMemory bool

	HasGraphs          bool // the driver runs recorded commands as a graph of its own
	HasDependentLaunch bool // a kernel may start before the previous one has completed, and must wait for it

	// CoarseningThreshold is the number of work-items from which a thread runs several. 0 disables thread coarsening.
	CoarseningThreshold int
	// ProofThreshold is the number of work-items from which a launch waits for code without the checks
	// that its arguments satisfy, even if the kernel is not hot. 0 disables that.
	ProofThreshold int
}

// Limits is what a device can run. A kernel beyond them is rejected. lanes.Info documents the fields.
type Limits struct {
	MaxGroupSize, MaxGroupMemory, MaxWarp int
	Float64, Subnormals, ExactDivision    bool
	Atomics64, ForwardProgress            bool
}

// Features is a set of optional ops. The compiler or the library has a fallback for each.
type Features uint8

// The features.
const (
	FeatureWarpReduce  Features = 1 << iota // OpWarpReduce
	FeatureHalfConvert                      // OpToHalf and OpFromHalf
	FeatureHalfFMA                          // OpHalfFMA
	FeatureBFloat16                         // OpToHalf and OpHalfFMA for bfloat16
	FeatureShuffle                          // OpWarpSync, OpShuffle, OpBallot and OpMatch. A target without them needs Lockstep
	FeatureApproximate                      // the ops of package approx

	AllFeatures Features = 1<<iota - 1
)

// NVIDIA architectures, as the number in sm_75.
const (
	Turing = 75 // the oldest that is supported
	Ampere = 80 // adds asynchronous copies, and min and max that propagate NaN
	Hopper = 90 // adds the atomic addition of bfloat16
)

// NewPTX returns the target for an NVIDIA GPU of this architecture, under a driver of this version.
func NewPTX(architecture, driverVersion int) Target {
	t := Target{Backend: PTX, Features: AllFeatures, Architecture: architecture, DriverVersion: driverVersion}
	if architecture < Ampere {
		t.Features = FeatureHalfConvert | FeatureHalfFMA | FeatureShuffle | FeatureApproximate
	}
	return t
}

// NewOpenCL returns a target that every OpenCL device with exact float32 division supports.
func NewOpenCL() Target {
	return Target{Backend: OpenCLC, Features: FeatureHalfConvert, Lockstep: true, MaxArgumentBytes: 1024, HasFloat32Division: true}
}

// NewAMD64 returns the target for the back end AVX2 or AVX512.
func NewAMD64(backend Backend) Target {
	return Target{Backend: backend, Features: FeatureHalfConvert | FeatureShuffle, IsSIMD: true, Yields: true}
}

// ComputeCoarseningThreshold returns twice the work-items that a GPU with multiprocessorCount multiprocessors runs at once.
func ComputeCoarseningThreshold(multiprocessorCount int) int { return 4096 * multiprocessorCount }
