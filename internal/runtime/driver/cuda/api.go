package cuda

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/lanes/lanes/internal/ffi"
	"github.com/lanes/lanes/internal/runtime/driver"
)

// function is an entry point of the driver. cuda.h hides the _v2 names behind macros; the bare ones are older ABIs.
type function struct{ *ffi.Function }

var library = ffi.NewLibrary()

func declare(name string) function { return function{library.Declare(name)} }

var (
	cuInit                    = declare("cuInit")
	cuDriverGetVersion        = declare("cuDriverGetVersion")
	cuGetErrorString          = declare("cuGetErrorString")
	cuDeviceGetCount          = declare("cuDeviceGetCount")
	cuDeviceGet               = declare("cuDeviceGet")
	cuDeviceGetName           = declare("cuDeviceGetName")
	cuDeviceGetUUID           = declare("cuDeviceGetUuid")
	cuDeviceGetAttribute      = declare("cuDeviceGetAttribute")
	cuDeviceTotalMem          = declare("cuDeviceTotalMem_v2")
	cuDevicePrimaryCtxRetain  = declare("cuDevicePrimaryCtxRetain")
	cuCtxGetCurrent           = declare("cuCtxGetCurrent")
	cuCtxSetCurrent           = declare("cuCtxSetCurrent")
	cuModuleLoadDataEx        = declare("cuModuleLoadDataEx")
	cuModuleGetFunction       = declare("cuModuleGetFunction")
	cuModuleUnload            = declare("cuModuleUnload")
	cuFuncSetAttribute        = declare("cuFuncSetAttribute")
	cuLaunchKernel            = declare("cuLaunchKernel")
	cuMemAlloc                = declare("cuMemAlloc_v2")
	cuMemFree                 = declare("cuMemFree_v2")
	cuMemHostRegister         = declare("cuMemHostRegister_v2")
	cuMemHostUnregister       = declare("cuMemHostUnregister")
	cuMemHostGetDevicePointer = declare("cuMemHostGetDevicePointer_v2")
	cuMemcpyAsync             = declare("cuMemcpyAsync")
	cuMemsetD8Async           = declare("cuMemsetD8Async")
	cuMemsetD32Async          = declare("cuMemsetD32Async")
	cuStreamCreate            = declare("cuStreamCreate")
	cuStreamDestroy           = declare("cuStreamDestroy_v2")
	cuEventCreate             = declare("cuEventCreate")
	cuEventRecord             = declare("cuEventRecord")
	cuEventQuery              = declare("cuEventQuery")
	cuEventElapsedTime        = declare("cuEventElapsedTime")
	cuEventDestroy            = declare("cuEventDestroy_v2")
)

// result is a CUresult.
type result uint32

const (
	outOfMemory   result = 2
	stubLibrary   result = 34
	noDevice      result = 100
	notReady      result = 600
	launchTimeout result = 702
)

// isFatal reports whether every later call in the process will fail too.
func (r result) isFatal() bool {
	switch r {
	case 214, 226, 700, 702, 709, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911, 999:
		return true
	}
	return false
}

func (r result) String() string {
	var text uintptr
	if cuGetErrorString.call(uintptr(r), uintptr(unsafe.Pointer(&text))) != 0 || text == 0 {
		return fmt.Sprintf("CUDA error %d", uint32(r))
	}
	return fmt.Sprintf("%s (CUDA error %d)", ffi.CopyString(text), uint32(r))
}

// callFast calls f with arguments that are not addresses on a stack.
func (f function) callFast(args ...uintptr) result { return result(ffi.Call(f.Address, args...)) }

//go:uintptrescapes
func (f function) call(args ...uintptr) result { return f.callFast(args...) }

// wrap returns the error of a call of f, or nil.
func (f function) wrap(r result) error {
	switch {
	case r == 0:
		return nil
	case r == outOfMemory:
		return fmt.Errorf("%w (%s)", driver.ErrOutOfMemory, f.Name)
	case r == launchTimeout:
		return fmt.Errorf("%w: %s: %v: a kernel exceeded the time limit of the display watchdog; "+
			"split the work into shorter launches, or use a GPU without a display", driver.ErrDeviceLost, f.Name, r)
	case r.isFatal():
		return fmt.Errorf("%w: %s: %v", driver.ErrDeviceLost, f.Name, r)
	}
	return fmt.Errorf("%s: %v", f.Name, r)
}

// Driver versions, as cuDriverGetVersion returns them.
const (
	firstTuringVersion = 10000 // an earlier driver has no GPU of sm_75 or later
	oldestVersion      = 11000 // the first that accepts PTX 7.0
)

// loadDriver loads and initializes the driver, and returns its version.
func loadDriver() (version int32, _ error) {
	lookUp, err := ffi.Open(map[string]string{"": "libcuda.so.1", "windows": "nvcuda.dll"})
	if err != nil {
		return 0, fmt.Errorf("%w: the NVIDIA driver is not installed, or cannot be loaded: %w", driver.ErrNoDevice, err)
	}
	missing := library.Bind(lookUp)
	if cuDriverGetVersion.Address != 0 && cuDriverGetVersion.call(uintptr(unsafe.Pointer(&version))) == 0 && version > 0 && version < firstTuringVersion {
		return 0, fmt.Errorf("%w: the NVIDIA driver is for %s, which supports no GPU of sm_75 or later", driver.ErrNoDevice, formatVersion(version))
	}
	if version >= graphVersion {
		missing = errors.Join(missing, graphLibrary.Bind(lookUp))
	}
	if missing != nil {
		return 0, fmt.Errorf("the NVIDIA driver is too old; install one for CUDA 11 or later: %w", missing)
	}
	switch r := cuInit.call(0); r {
	case 0:
		return version, nil
	case stubLibrary:
		return 0, fmt.Errorf("%w: the NVIDIA library that was found is the toolkit's stub, not a driver", driver.ErrNoDevice)
	case noDevice:
		return 0, errNoGPU
	case outOfMemory:
		return 0, fmt.Errorf("%w: the NVIDIA driver cannot reserve its address space; if ulimit -v is set, raise it", driver.ErrOutOfMemory)
	default:
		return 0, fmt.Errorf("the NVIDIA driver is installed but does not start: %v", r)
	}
}

var errNoGPU = fmt.Errorf("%w: the NVIDIA driver sees no GPU", driver.ErrNoDevice)

func formatVersion(version int32) string {
	return fmt.Sprintf("CUDA %d.%d", version/1000, version%1000/10)
}
