package cuda

import "github.com/lanes/lanes/internal/ffi"

// newThreadContext returns the ThreadContext of d's primary context. On a thread without a context, that of device 0 stays current:
// it is the context that the CUDA runtime would select on that thread.
func (d *device) newThreadContext() ffi.ThreadContext {
	return ffi.ThreadContext{Get: cuCtxGetCurrent.Address, Set: cuCtxSetCurrent.Address, Handle: d.context, IsDefault: d.handle == 0}
}

// callFast calls f in the device's context. No argument may be an address on a stack.
func (d *device) callFast(f function, args ...uintptr) result {
	f.Semaphore.Acquire()
	r := result(d.threadContext.Call(f.Address, args...))
	f.Semaphore.Release()
	return r
}

//go:uintptrescapes
func (d *device) call(f function, args ...uintptr) error { return f.wrap(d.callFast(f, args...)) }

func (s *stream) GetThreadContext() *ffi.ThreadContext { return &s.device.threadContext }

func (s *stream) InContext(f func() error) error {
	previous, status := s.device.threadContext.Enter()
	defer s.device.threadContext.Leave(previous)
	if status != 0 {
		return cuCtxSetCurrent.wrap(result(status))
	}
	return f()
}
