package opencl

import (
	"sync"
	"unsafe"

	"github.com/lanes/lanes/internal/compiler/backend/abi"
)

// statusAllocator is a slab allocator for the host copies of the statuses of a GPU's streams. A slab is a mapped memory object,
// which the runtime page-locks. On NVIDIA's runtime, a read into that is about 12 µs faster than one into Go's memory.
type statusAllocator struct {
	mutex  sync.Mutex
	slabs  []statusSlab
	unused []abi.OpenCLStatus // of the last slab
}

type statusSlab struct{ object, address uintptr }

// allocate returns a zeroed status for s, which is valid until release.
func (a *statusAllocator) allocate(s *stream) (*abi.OpenCLStatus, error) {
	const slabLength, blocking, mapReadWrite = 256, 1, 3
	const slabSize = slabLength * unsafe.Sizeof(abi.OpenCLStatus{})
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if len(a.unused) == 0 {
		object, err := clCreateBuffer.create(s.device.context, readWrite|allocHostBytes, slabSize, 0)
		if err != nil {
			return nil, err
		}
		address, err := clEnqueueMapBuffer.create(s.queue, object, blocking, mapReadWrite, 0, slabSize, 0, 0, 0)
		if err != nil {
			clReleaseMemObject.callFast(object)
			return nil, err
		}
		a.slabs, a.unused = append(a.slabs, statusSlab{object, address}), unsafe.Slice(*(**abi.OpenCLStatus)(unsafe.Pointer(&address)), slabLength)
		clear(a.unused)
	}
	status := &a.unused[0]
	a.unused = a.unused[1:]
	return status, nil
}

// release unmaps the slabs on queue, and frees them.
func (a *statusAllocator) release(queue uintptr) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for _, slab := range a.slabs {
		clEnqueueUnmapMemObject.callFast(queue, slab.object, slab.address, 0, 0, 0)
		clReleaseMemObject.callFast(slab.object)
	}
	a.slabs, a.unused = nil, nil
}
