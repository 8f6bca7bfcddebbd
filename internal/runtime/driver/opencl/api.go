package opencl

import (
	"bytes"
	"fmt"
	"unsafe"

	"github.com/lanes/lanes/internal/ffi"
	"github.com/lanes/lanes/internal/runtime/driver"
)

type function struct{ *ffi.Function }

var library = ffi.NewLibrary()

func declare(name string) function { return function{library.Declare(name)} }

var (
	clGetPlatformIDs            = declare("clGetPlatformIDs")
	clGetPlatformInfo           = declare("clGetPlatformInfo")
	clGetDeviceIDs              = declare("clGetDeviceIDs")
	clGetDeviceInfo             = declare("clGetDeviceInfo")
	clCreateContext             = declare("clCreateContext")
	clCreateCommandQueue        = declare("clCreateCommandQueue")
	clReleaseCommandQueue       = declare("clReleaseCommandQueue")
	clCreateBuffer              = declare("clCreateBuffer")
	clReleaseMemObject          = declare("clReleaseMemObject")
	clCreateProgramWithSource   = declare("clCreateProgramWithSource")
	clBuildProgram              = declare("clBuildProgram")
	clGetProgramBuildInfo       = declare("clGetProgramBuildInfo")
	clReleaseProgram            = declare("clReleaseProgram")
	clCreateKernel              = declare("clCreateKernel")
	clReleaseKernel             = declare("clReleaseKernel")
	clSetKernelArg              = declare("clSetKernelArg")
	clEnqueueNDRangeKernel      = declare("clEnqueueNDRangeKernel")
	clEnqueueReadBuffer         = declare("clEnqueueReadBuffer")
	clEnqueueWriteBuffer        = declare("clEnqueueWriteBuffer")
	clEnqueueCopyBuffer         = declare("clEnqueueCopyBuffer")
	clEnqueueFillBuffer         = declare("clEnqueueFillBuffer")
	clEnqueueMapBuffer          = declare("clEnqueueMapBuffer")
	clEnqueueUnmapMemObject     = declare("clEnqueueUnmapMemObject")
	clEnqueueMarkerWithWaitList = declare("clEnqueueMarkerWithWaitList")
	clFlush                     = declare("clFlush")
	clGetEventInfo              = declare("clGetEventInfo")
	clGetEventProfilingInfo     = declare("clGetEventProfilingInfo")
	clWaitForEvents             = declare("clWaitForEvents")
	clRetainEvent               = declare("clRetainEvent")
	clReleaseEvent              = declare("clReleaseEvent")
)

// Results.
const (
	allocationFailure = -4
	outOfResources    = -5 // also what NVIDIA returns once a context is broken
	outOfHostMemory   = -6
	noPlatform        = -1001
)

func (f function) wrap(result int32) error {
	switch result {
	case 0:
		return nil
	case allocationFailure, outOfHostMemory:
		return fmt.Errorf("%w (%s)", driver.ErrOutOfMemory, f.Name)
	case outOfResources:
		return fmt.Errorf("%s: out of resources (OpenCL error %d)", f.Name, result)
	}
	return fmt.Errorf("%s: OpenCL error %d", f.Name, result)
}

// callFast takes no argument that is an address on a stack.
func (f function) callFast(args ...uintptr) uintptr {
	f.Semaphore.Acquire()
	result := ffi.Call(f.Address, args...)
	f.Semaphore.Release()
	return result
}

//go:uintptrescapes
func (f function) result(args ...uintptr) int32 { return int32(f.callFast(args...)) }

//go:uintptrescapes
func (f function) call(args ...uintptr) error { return f.wrap(int32(f.callFast(args...))) }

// create is for a function that returns an object, and its result through a last argument.
//
//go:uintptrescapes
func (f function) create(args ...uintptr) (uintptr, error) {
	var result int32
	object := f.createWith(args, uintptr(unsafe.Pointer(&result)))
	return object, f.wrap(result)
}

//go:uintptrescapes
func (f function) createWith(args []uintptr, result uintptr) uintptr {
	return f.callFast(append(args, result)...)
}

// query returns a property of an object, which is nil if it has none. keys end with the property's number.
func (f function) query(keys ...uintptr) []byte {
	var size uintptr
	if f.queryInto(keys, 0, 0, uintptr(unsafe.Pointer(&size))) != 0 || size == 0 {
		return nil
	}
	value := make([]byte, size)
	if f.queryInto(keys, size, uintptr(unsafe.Pointer(&value[0])), 0) != 0 {
		return nil
	}
	return value
}

//go:uintptrescapes
func (f function) queryInto(keys []uintptr, size, value, sizeResult uintptr) int32 {
	return int32(f.callFast(append(keys, size, value, sizeResult)...))
}

func (f function) text(keys ...uintptr) string {
	return string(bytes.TrimSpace(bytes.TrimRight(f.query(keys...), "\x00")))
}

func (f function) number(keys ...uintptr) (n int) {
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&n)), unsafe.Sizeof(n)), f.query(keys...))
	return n
}
