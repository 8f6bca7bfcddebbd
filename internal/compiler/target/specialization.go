package target

// Specialization is the properties of a launch that compiled code depends on, besides the types of the kernel's fields.
type Specialization struct {
	Dims            int    // 1 to 3; the other axes have size 1
	Group           [3]int // the size of a group; zero for a launch without groups
	Warp            int    // lanes in a warp
	PerCore         int    // groups for which a multiprocessor should have registers; 0 for no constraint
	FMA             bool   // the front end fuses products with sums in user code
	Aligned         bool   // every buffer starts at a multiple of 16 bytes
	Disjoint        bool   // no two buffers share memory
	IndicesFitInt32 bool   // every buffer's length, and the number of work-items, is below 2^31

	// Assumptions is an encoded assumption.Set: the ranges of the launch's arguments, and the checks that they satisfy.
	// It is empty in the baseline tier.
	Assumptions string
	Schedule    Schedule // zero in the baseline tier

	GraphNode GraphNode // zero outside a driver's graph
}

// GraphNode is the properties of a launch in a driver's graph.
type GraphNode struct {
	IsNode bool
	// StartsEarly is set if the node uses Target.HasDependentLaunch, and lets the next one start while it runs.
	StartsEarly bool
	// PendingWrites is a bit set of the buffers that earlier kernels may then still be writing. Its last bit also stands for all later buffers.
	PendingWrites uint64
}

// AddPendingWrite adds the buffer with this index to PendingWrites.
func (n *GraphNode) AddPendingWrite(buffer int) { n.PendingWrites |= 1 << min(buffer, 63) }

// HasPendingWrite reports whether PendingWrites has the buffer with this index.
func (n GraphNode) HasPendingWrite(buffer int) bool { return n.PendingWrites>>min(buffer, 63)&1 != 0 }

// Schedule holds the choices that change the speed of a kernel and never its results. A zero field selects a default.
type Schedule struct {
	// Tile is the number of adjacent work-items that a thread runs along each axis, in a launch without groups.
	Tile [3]int
	// ThreadGroup is the largest group on a GPU for a launch without groups: its width, and its size.
	ThreadGroup struct{ Width, Size int }
	// UnrollFactor is the factor of partial loop unrolling, a power of two.
	UnrollFactor int
}

// MaxThreadGroupSize is the limit on Schedule.ThreadGroup.Size.
const MaxThreadGroupSize = 512

// TileSize returns the number of work-items in Tile, or 0 if there is none.
func (s Schedule) TileSize() int { return s.Tile[0] * s.Tile[1] * s.Tile[2] }

// Bounds on the length of a buffer and on the number of work-items.
const (
	MaxInt32Count = 1<<31 - 1 // if IndicesFitInt32 is set
	MaxCount      = 1<<48 - 1
)

// GroupSize returns the number of work-items in a group, or 0 for a launch without groups.
func (s Specialization) GroupSize() int { return s.Group[0] * s.Group[1] * s.Group[2] }

// CountLimit returns the bound on buffer lengths and on the number of work-items.
func (s Specialization) CountLimit() int64 {
	if s.IndicesFitInt32 {
		return MaxInt32Count
	}
	return MaxCount
}

// Variant is the input of one compilation, besides the kernel's type.
type Variant struct {
	Target
	Specialization
}

// Specialize returns the variant of t for a launch with the properties s.
func (t Target) Specialize(s Specialization) Variant {
	if t.SubgroupSizes&s.Warp != 0 && s.GroupSize()%s.Warp == 0 {
		t.Features |= FeatureShuffle
	}
	return Variant{t, s}
}
