package engine

import (
	"cmp"
	"fmt"
	"runtime"
	"sync/atomic"
	"unsafe"
	"weak"

	"github.com/lanes/lanes/internal/kernel/args"
	"github.com/lanes/lanes/internal/kernel/intrinsics"
	"github.com/lanes/lanes/internal/runtime/driver"
)

// Allocation is the memory of a buffer and its slices, from Alloc to Free.
type Allocation struct {
	// A buffer points to whole, and its slices to part.
	whole, part intrinsics.Memory

	device  *Device
	creator *Queue
	err     error // why it has no memory
	block   *block
	memory  *driver.Memory // the block's
	address int            // of memory; 0 if it has none

	isFreed         atomic.Bool // set under the device's mutex
	isUninitialized bool        // it was allocated uninitialized, and no write to it has been issued
	poisoned        *poisonSet  // nil if no byte is poisoned

	graphCount     int  // the graphs that use it, and keep its memory after Free
	isUsedDirectly bool // by a command that has been issued
	sharesBlock    bool // it is a temporary of a graph, and block belongs to an earlier one

	// A launch reads none of the rest, which is last so that it touches few cache lines.

	cleanup          runtime.Cleanup
	length, elemSize int
	freeStack        callStack // of the first Free

	// parent is the buffer of which this is an out-of-range Slice. A write to the slice poisons all of parent.
	parent intrinsics.View
}

// Kind is the initial contents and the location of a new buffer.
type Kind int

// The kinds of buffer.
const (
	Uninitialized Kind = iota
	Zeroed
	Pinned // zeroed host memory
)

// getCallName returns the public function that allocates a buffer of this kind.
func (k Kind) getCallName() string {
	return [...]string{Uninitialized: "lanes.Scratch", Zeroed: "lanes.Alloc", Pinned: "lanes.Pinned"}[k]
}

func (a *Allocation) newView(length int) intrinsics.View {
	a.whole.Owner, a.part.Owner = a, a
	return intrinsics.View{Memory: unsafe.Pointer(&a.whole), Len: length}
}

// NewInvalidView returns a view whose every use fails with err.
func NewInvalidView(length int, err error) intrinsics.View {
	return (&Allocation{err: err}).newView(length)
}

func getAllocation(v intrinsics.View) *Allocation {
	return (*intrinsics.Memory)(v.Memory).Owner.(*Allocation)
}

// Alloc returns a new buffer of length elements and, for a pinned one, its host memory. If it fails, so does q.
func (q *Queue) Alloc(length, elemSize int, kind Kind) (intrinsics.View, []byte) {
	if length == 0 {
		return intrinsics.View{}, nil
	}
	b, err := q.allocateBlock(length, elemSize, kind == Pinned)
	if err != nil {
		err = AddCaller(fmt.Errorf("%s: n = %d: %w", kind.getCallName(), length, err))
		q.Fail(err)
		return NewInvalidView(max(length, 0), err), nil
	}
	d := q.device
	a := &Allocation{device: d, creator: q, block: b, memory: b.memory, address: getAddress(b.memory), length: length, elemSize: elemSize}
	if kind == Uninitialized {
		a.memory, a.isUninitialized = d.backend.MarkUninitialized(b.memory), true
	}
	if d.Info.Host {
		a.whole.Host = unsafe.Pointer(unsafe.SliceData(b.memory.Host))
		a.part.Host = a.whole.Host
	}
	a.cleanup = runtime.AddCleanup(a, d.releaseLeakedBlock, blockVersion{b, d.markAllocated(b, weak.Make(a))})
	view := a.newView(length)
	if q.isCapture {
		q.recordAllocation(a, kind)
	}
	if elemSize > 0 && (kind == Zeroed || kind == Uninitialized && q.isCapture) { // a replay clears the poison of a recorded Scratch
		c := newCommand(kind.getCallName())
		if c.dst = c.addAccess(d, "the result", view, elemSize, modeWrite|modeOverwrite); kind == Zeroed {
			c.kind = kindZeroFill
		}
		q.issue(c)
	}
	return view, b.memory.Host
}

// getAddress returns the device address of m, or else its host address, or 0 if it has neither.
func getAddress(m *driver.Memory) int { return cmp.Or(int(m.Address), intrinsics.Address(m.Host)) }

func init() { intrinsics.SliceOnHost = sliceView }

// sliceView returns v[lo:hi]. If that is out of range, it returns an invalid view, or panics in a kernel on the go device.
func sliceView(v intrinsics.View, elemSize, lo, hi int) intrinsics.View {
	switch {
	case lo < 0 || lo > hi || hi > v.Len:
		if isInKernel() {
			panic(fmt.Sprintf(intrinsics.SliceBoundsFormat, lo, hi, v.Len))
		}
		if err := CheckView(v); err != nil {
			return (&Allocation{err: err, parent: getAllocation(v).parent}).newView(0)
		}
		err := AddCaller(fmt.Errorf(intrinsics.SliceBoundsFormat, lo, hi, v.Len))
		return (&Allocation{err: err, parent: v}).newView(0)
	case v.Memory == nil:
		return v
	}
	return intrinsics.View{Memory: unsafe.Pointer(&getAllocation(v).part), Len: hi - lo, Offset: v.Offset + lo*elemSize}
}

// Free returns the memory of v to the pool, once the commands issued on it have completed.
func Free(v intrinsics.View) {
	if v.Memory == nil || getAllocation(v).err != nil {
		return
	}
	a := getAllocation(v)
	d := a.device
	d.autoCapture.flush()
	d.mutex.Lock()
	defer d.mutex.Unlock()
	switch {
	case v.Memory != unsafe.Pointer(&a.whole):
		err := AddCaller(fmt.Errorf("Buffer.Free: a Slice (of length %d) cannot be freed; call Free on the whole buffer", v.Len))
		if a.creator.isClosed {
			panic(err) // no queue can report it
		}
		a.creator.fail(a.creator.issuedSequence+1, err)
	case !a.isFreed.Swap(true):
		a.freeStack.capture()
		a.cleanup.Stop()
		if r := a.creator.recording; r != nil {
			r.shareTemporary(a)
		}
		a.releaseIfUnused()
	}
}

func (a *Allocation) releaseIfUnused() {
	if a.isFreed.Load() && a.graphCount == 0 && !a.sharesBlock {
		a.device.releaseBlock(a.block)
	}
}

// CheckBuffers returns the error of the first buffer within value that has no memory, or nil.
// A caller that has no command to queue needs it, because an out-of-range Slice has length 0.
func CheckBuffers(value any) (err error) {
	args.VisitBuffers(value, func(v intrinsics.View, _ int) { err = cmp.Or(err, CheckView(v)) })
	return err
}

// CheckView returns the error of a view that has no memory, or nil.
func CheckView(v intrinsics.View) error {
	if v.Memory == nil {
		return nil
	}
	return getAllocation(v).err
}
