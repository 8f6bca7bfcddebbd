package engine

import (
	"unsafe"

	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/kernel/args"
	"github.com/lanes/lanes/internal/kernel/intrinsics"
)

// addressRange is the bytes of a view, as addresses in the address space of a device. An allocation that has no address
// is an address space of its own, which starts at 0: an OpenCL memory object, or one that is invalid or freed.
type addressRange struct {
	device     *Device     // nil if allocation is set
	allocation *Allocation // nil if device is set
	interval
}

// getAddressRange returns the zero addressRange for a view without bytes.
func getAddressRange(v intrinsics.View, elemSize int) addressRange {
	size := v.Len * elemSize
	if size == 0 {
		return addressRange{}
	}
	a := getAllocation(v)
	if a.address == 0 || a.isFreed.Load() { // a freed allocation's address may belong to another by now
		return addressRange{allocation: a, interval: interval{v.Offset, v.Offset + size}}
	}
	return addressRange{device: a.device, interval: interval{a.address + v.Offset, a.address + v.Offset + size}}
}

func (r addressRange) overlaps(other addressRange) bool {
	return r.interval.overlaps(other.interval) && r.device == other.device && r.allocation == other.allocation
}

func (r addressRange) equals(other addressRange) bool { return r == other }

// Overlap reports whether a and b, which have elements of type T, share memory.
func Overlap[T any](a, b intrinsics.View) bool {
	return getTypedRange[T](a).overlaps(getTypedRange[T](b))
}

// SameBytes reports whether a and b, which have elements of type T, are exactly the same memory.
func SameBytes[T any](a, b intrinsics.View) bool { return getTypedRange[T](a) == getTypedRange[T](b) }

func getTypedRange[T any](v intrinsics.View) addressRange {
	return getAddressRange(v, int(unsafe.Sizeof(*new(T))))
}

// ShareMemory reports whether any buffer within x overlaps any buffer within y.
// It returns false if either value cannot be a kernel's field: the launch reports that error.
func ShareMemory(x, y any) bool { return containsPair(x, y, addressRange.overlaps) }

// SameMemory reports whether any buffer within x is exactly the same memory as a buffer within y.
func SameMemory(x, y any) bool { return containsPair(x, y, addressRange.equals) }

func containsPair(x, y any, predicate func(a, b addressRange) bool) bool {
	first, second := newCommand(""), newCommand("") // only for their pooled argument storage
	defer first.recycle()
	defer second.recycle()
	if first.arguments.Pack(x) != nil || second.arguments.Pack(y) != nil {
		return false
	}
	for i := range first.arguments.Views {
		for j := range second.arguments.Views {
			if predicate(getArgumentRange(&first.arguments, i), getArgumentRange(&second.arguments, j)) {
				return true
			}
		}
	}
	return false
}

func getArgumentRange(arguments *args.PackedArguments, index int) addressRange {
	return getAddressRange(arguments.Views[index], arguments.Layout.Buffers[index].ElemSize)
}

// summarizeBuffers reports whether each buffer of arguments starts at a multiple of abi.MaxAlign, and whether no two share memory.
// An allocation without an address is taken as aligned.
func summarizeBuffers(arguments *args.PackedArguments) (areAligned, areDisjoint bool, maxLength int) {
	views, buffers := arguments.Views, arguments.Layout.Buffers
	// Two views can overlap only if these intervals do, which are cheaper to compare than addressRanges.
	intervals, addressBits := make([]interval, 0, 16), 0
	areDisjoint = true
	for i := range views {
		var bytes interval
		v := &views[i]
		if v.Memory != nil {
			start := getAllocation(*v).address + v.Offset
			bytes = interval{start, start + v.Len*buffers[i].ElemSize}
		}
		addressBits, maxLength = addressBits|bytes.from, max(maxLength, v.Len)
		for j := 0; j < len(intervals) && areDisjoint; j++ {
			areDisjoint = !intervals[j].overlaps(bytes) || !getArgumentRange(arguments, i).overlaps(getArgumentRange(arguments, j))
		}
		intervals = append(intervals, bytes)
	}
	return addressBits&(abi.MaxAlign-1) == 0, areDisjoint, maxLength
}
