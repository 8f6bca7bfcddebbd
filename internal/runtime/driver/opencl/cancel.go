package opencl

import (
	"sync/atomic"
	"unsafe"

	"github.com/lanes/lanes/internal/compiler/backend/abi"
)

var cancelledValue = [4]byte{1}

// cancel sets the Cancelled flag of s, while a kernel may be reading it, and returns once the write has completed.
//
// OpenCL defines such a write only for fine-grained SVM with atomics, which is optional. A runtime may therefore delay it, or
// hide it from the kernel. That kernel then completes, and its results are valid: only a work-item that exits reports cancellation.
func (s *stream) cancel() {
	const offset = unsafe.Offsetof(abi.OpenCLStatus{}.Cancelled)
	defer s.cancellation.Done()
	d := s.device
	if d.info.Host { // a write command would wait for one of the threads that run the kernel
		atomic.StoreUint32((*uint32)(unsafe.Pointer(&s.status.Host[offset])), 1)
		return
	}
	f := &fence{stream: s}
	d.cancelMutex.Lock()
	s.cancelErr = f.enqueueStatusWrite(d.cancelQueue, offset, cancelledValue[:])
	if d.cancelMutex.Unlock(); s.cancelErr == nil {
		s.cancelErr = f.waitAndRelease()
	}
}
