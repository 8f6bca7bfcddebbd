// Package opencl runs kernels on OpenCL devices, through the system's ICD loader.
package opencl

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/lanes/lanes/internal/compiler/target"
	"github.com/lanes/lanes/internal/ffi"
	"github.com/lanes/lanes/internal/runtime/driver"
	"github.com/lanes/lanes/internal/runtime/hostmem"
)

// Driver finds OpenCL devices, GPUs first.
var Driver = driver.Driver{Kind: "opencl", List: list, Open: open}

var loaderNames = map[string]string{"": "libOpenCL.so.1", "darwin": "/System/Library/Frameworks/OpenCL.framework/OpenCL", "windows": "OpenCL.dll"}

// Properties of a platform, and of a device.
const (
	platformName = 0x902

	deviceType        = 0x1000
	vendorID          = 0x1001
	computeUnits      = 0x1002
	maxGroupSize      = 0x1004
	addressBits       = 0x100d
	maxAllocation     = 0x1010
	maxParameterSize  = 0x1017
	singleConfig      = 0x101b
	globalMemory      = 0x101f
	localMemory       = 0x1023
	littleEndian      = 0x1026
	compilerAvailable = 0x1028
	deviceName        = 0x102b
	driverVersion     = 0x102d
	deviceVersion     = 0x102f
	extensions        = 0x1030
	doubleConfig      = 0x1032
	deviceUUID        = 0x106a
	kernelTimeout     = 0x4005 // of cl_nv_device_attribute_query
	subGroupSizes     = 0x4108
)

// physicalDevice is a device that has not been opened.
type physicalDevice struct {
	handle        uintptr
	info          driver.Info
	target        target.Target
	buildOptions  string
	maxAllocation int
	hasHalf       bool

	hasBlockingRelease bool // see releaseWhenIdle

	// context is never released: creating another takes as long as starting the runtime.
	context func() (uintptr, error)
}

var getDevices = sync.OnceValues(func() (all []*physicalDevice, err error) {
	ffi.PreserveSignalHandlers(func() { all, err = findDevices() })
	return all, err
})

func findDevices() (all []*physicalDevice, err error) {
	lookUp, err := ffi.Open(loaderNames)
	if err != nil {
		return nil, fmt.Errorf("%w: no OpenCL loader could be loaded: %w", driver.ErrNoDevice, err)
	}
	if err := library.Bind(lookUp); err != nil {
		return nil, fmt.Errorf("%w: the OpenCL loader is older than 1.2: %w", driver.ErrNoDevice, err)
	}
	var platforms, handles [64]uintptr
	var count uint32
	if result := clGetPlatformIDs.result(uintptr(len(platforms)), uintptr(unsafe.Pointer(&platforms)), uintptr(unsafe.Pointer(&count))); result != 0 && result != noPlatform {
		return nil, clGetPlatformIDs.wrap(result)
	} else if count == 0 {
		return nil, fmt.Errorf("%w: the OpenCL loader has no platform; install a runtime, such as PoCL or a GPU's driver", driver.ErrNoDevice)
	}
	for _, platform := range platforms[:min(int(count), len(platforms))] {
		const allTypes = 0xffffffff
		// A platform whose hardware is gone may return any error, which must not hide the other platforms.
		if clGetDeviceIDs.result(platform, allTypes, uintptr(len(handles)), uintptr(unsafe.Pointer(&handles)), uintptr(unsafe.Pointer(&count))) == 0 {
			for _, handle := range handles[:min(int(count), len(handles))] {
				all = append(all, describeDevice(platform, handle))
			}
		}
	}
	if all = slices.DeleteFunc(all, func(f *physicalDevice) bool { return f == nil }); len(all) == 0 {
		return nil, fmt.Errorf("%w: no OpenCL platform has a little-endian, 64-bit device with a compiler for version 1.2 and groups of 256", driver.ErrNoDevice)
	}
	abortingRuntime := regexp.MustCompile(`^Portable Computing Language [0-6]\.`)
	if all = slices.DeleteFunc(all, func(f *physicalDevice) bool { return abortingRuntime.MatchString(f.info.Driver) }); len(all) == 0 {
		return nil, fmt.Errorf("%w: PoCL before version 7 ends the process on some kernels; install 7 or later", driver.ErrNoDevice)
	}
	slices.SortStableFunc(all, func(a, b *physicalDevice) int { return getSortKey(a) - getSortKey(b) })
	for i, f := range all {
		f.info.Name = fmt.Sprint("opencl:", i)
	}
	return all, nil
}

func getSortKey(f *physicalDevice) int { return map[bool]int{true: 1}[f.info.Host] }

// reservedSharedMemory is for the compiler's workspace: two words for each work-item, and a few for each loop.
const reservedSharedMemory = 9 << 10

// describeDevice returns nil for a device that cannot run lanes.
func describeDevice(platform, handle uintptr) *physicalDevice {
	const cpu, nvidia, subnormals, exactDivision = 2, 0x10de, 1 << 0, 1 << 7
	number := func(property uintptr) int { return clGetDeviceInfo.number(handle, property) }
	version, has := clGetDeviceInfo.text(handle, deviceVersion), strings.Fields(clGetDeviceInfo.text(handle, extensions))
	if version < "OpenCL 1.2" || number(addressBits) != 64 || number(littleEndian) == 0 || number(compilerAvailable) == 0 || number(maxGroupSize) < 256 {
		return nil
	}
	f := &physicalDevice{handle: handle, maxAllocation: number(maxAllocation), hasHalf: slices.Contains(has, "cl_khr_fp16")}
	f.target, f.hasBlockingRelease = target.NewOpenCL(), number(vendorID) == nvidia
	f.target.MaxArgumentBytes, f.target.HasFloat32Division = number(maxParameterSize), number(singleConfig)&exactDivision != 0
	f.info = driver.Info{
		Kind: "opencl", Model: clGetDeviceInfo.text(handle, deviceName), Memory: number(globalMemory), Cores: number(computeUnits),
		Driver:       clGetPlatformInfo.text(platform, platformName) + " " + clGetDeviceInfo.text(handle, driverVersion),
		MaxGroupSize: min(number(maxGroupSize), 1024), MaxGroupMemory: number(localMemory) - reservedSharedMemory, MaxWarp: 64,
		Host:    number(deviceType)&cpu != 0,
		Float64: number(doubleConfig) != 0, Subnormals: number(singleConfig)&subnormals != 0,
		Atomics64: slices.Contains(has, "cl_khr_int64_base_atomics") && slices.Contains(has, "cl_khr_int64_extended_atomics"),
		Watchdog:  number(kernelTimeout) != 0,
	}
	f.info.ExactDivision, f.info.ForwardProgress = f.target.HasFloat32Division || f.info.Float64, f.info.Host || number(vendorID) == nvidia
	if f.info.Host { // Go cannot recover from running out of memory
		f.info.Memory = min(f.info.Memory, hostmem.GetBufferLimit())
	} else if id := clGetDeviceInfo.query(handle, deviceUUID); len(id) == 16 {
		f.info.UUID = driver.FormatUUID([16]byte(id))
	}
	if f.buildOptions = "-w"; f.target.HasFloat32Division {
		f.buildOptions += " -cl-fp32-correctly-rounded-divide-sqrt"
	}
	if major := version[len("OpenCL "):][:1]; major > "1" && number(vendorID) != nvidia {
		f.buildOptions += " -cl-std=CL" + min(major, "3") + ".0"
	}
	losesShuffles := f.info.Host && strings.HasPrefix(f.info.Driver, "Intel") // docs/opencl.md has the proof
	if !losesShuffles && slices.Contains(has, "cl_khr_subgroup_shuffle") && slices.Contains(has, "cl_khr_subgroup_ballot") {
		for size := range slices.Chunk(clGetDeviceInfo.query(handle, subGroupSizes), 8) {
			if size := int(binary.LittleEndian.Uint64(size)); size == 32 || size == 64 {
				f.target.SubgroupSizes |= size
			}
		}
	}
	f.context = sync.OnceValues(func() (context uintptr, err error) {
		ffi.PreserveSignalHandlers(func() { context, err = clCreateContext.create(0, 1, uintptr(unsafe.Pointer(&f.handle)), 0, 0) })
		return context, err
	})
	return f
}

func list() (infos []driver.Info, err error) {
	all, err := getDevices()
	for _, f := range all {
		infos = append(infos, f.info)
	}
	return infos, err
}
