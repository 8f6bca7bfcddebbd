package lanes

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"strings"

	"github.com/lanes/lanes/internal/kernel/intrinsics"
	"github.com/lanes/lanes/internal/kernel/simt"
	"github.com/lanes/lanes/internal/runtime/driver"
	"github.com/lanes/lanes/internal/runtime/driver/cuda"
	"github.com/lanes/lanes/internal/runtime/driver/host"
	"github.com/lanes/lanes/internal/runtime/driver/opencl"
	"github.com/lanes/lanes/internal/runtime/engine"
)

// Info describes a device.
type Info struct {
	Name   string // the argument for Open
	Kind   string // "cuda", "opencl", "cpu", "go" or "check"
	Model  string
	UUID   string // empty for a host device
	Driver string // the driver's version
	Memory int    // bytes available to buffers
	Cores  int    // a GPU's streaming multiprocessors, or the CPU cores in use

	MaxGroupSize   int // work-items in a group
	MaxGroupMemory int // bytes of shared memory for a group
	MaxWarp        int // lanes in a warp

	// A kernel that needs a capability that the device lacks is rejected, with an error that wraps errors.ErrUnsupported.

	Float64         bool // float64 arithmetic
	Subnormals      bool // float32 subnormals are not flushed to zero
	ExactDivision   bool // float32 division and square roots are correctly rounded
	Atomics64       bool // 64-bit atomics, which println also needs
	ForwardProgress bool // a group that has started keeps running while others wait for it, which atom.Wait needs

	Host       bool // the device uses the host's CPU cores and memory
	FindsRaces bool // a data race, or a read of uninitialized Scratch memory, is a Fault
	Watchdog   bool // the device drives a display, and is lost if a kernel runs for more than a few seconds
}

func init() {
	driver.All = []driver.Driver{cuda.Driver, opencl.Driver, host.CPU, host.Go(bindRun), host.Check}
}

func bindRun(kernel any) func(*simt.Item) {
	k := kernel.(Kernel)
	return func(item *simt.Item) { k.Run(Thread(intrinsics.NewThread(item))) }
}

// Devices returns the available devices, in order of preference.
func Devices() []Info {
	var preferred, fallbacks []Info
	for _, d := range driver.All {
		infos, _ := d.List()
		for _, info := range infos {
			if isFallback(info) {
				fallbacks = append(fallbacks, Info(info))
			} else {
				preferred = append(preferred, Info(info))
			}
		}
	}
	return append(preferred, fallbacks...)
}

// isFallback reports whether Open("") prefers the host devices to this one. OpenCL on a CPU can take seconds
// to compile a kernel, and a device without exact float32 arithmetic rejects most kernels.
func isFallback(info driver.Info) bool {
	return info.Kind == opencl.Driver.Kind && (info.Host || !info.Subnormals || !info.ExactDivision)
}

// Unavailable returns, by kind, the reason for each driver that has no available device.
// The error is [ErrNoDevice] unless the driver is installed and broken.
// The map also has, by name, each unsupported GPU of a driver that has other devices, such as one older than sm_75.
func Unavailable() map[string]error {
	reasons := map[string]error{}
	for _, d := range driver.All {
		if _, err := d.List(); err != nil {
			reasons[d.Kind] = err
		} else {
			maps.Copy(reasons, listUnsupported(d))
		}
	}
	return reasons
}

func listUnsupported(d driver.Driver) map[string]error {
	if d.ListUnsupported == nil {
		return nil
	}
	return d.ListUnsupported()
}

// Device is an open GPU or host device. It is closed automatically once it and all its Queues are unreachable.
type Device struct{ core *engine.Device }

// Open opens a device by name: "cuda:0" (or "cuda"), "opencl:0", "cpu", "go" or "check". Letter case does not matter.
//
// An empty name selects $LANES_DEVICE or, if that is empty, the first of [Devices]. It skips a driver that is absent,
// is a stub or has no supported GPU. A broken driver is an error, not a silent fallback to the host.
func Open(name string) (*Device, error) {
	call := fmt.Sprintf("lanes.Open(%q)", name)
	if name = strings.TrimSpace(name); name == "" {
		if name = strings.TrimSpace(os.Getenv("LANES_DEVICE")); name != "" {
			call += fmt.Sprintf(" with LANES_DEVICE=%q", name)
		}
	}
	name = strings.ToLower(name)
	kind, _, _ := strings.Cut(name, ":")
	for _, d := range driver.All {
		if name != "" && kind != d.Kind {
			continue
		}
		infos, err := d.List()
		if err = cmp.Or(listUnsupported(d)[name], err); err != nil && (name != "" || !errors.Is(err, ErrNoDevice)) {
			return nil, fmt.Errorf("%s: %s: %w", call, d.Kind, err)
		}
		for i, info := range infos {
			if name == "" && !isFallback(info) || name == d.Kind || name == info.Name {
				backend, err := d.Open(i)
				if err != nil {
					return nil, fmt.Errorf("%s: %s: %w", call, info.Name, err)
				}
				core, err := engine.NewDevice(backend, info, newFault)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", call, err)
				}
				device := &Device{core}
				engine.CloseWhenUnreachable(device, device.core)
				return device, nil
			}
		}
	}
	var names []string
	for _, info := range Devices() {
		names = append(names, info.Name)
	}
	return nil, fmt.Errorf("%s: %w; available devices: %s", call, ErrNoDevice, strings.Join(names, ", "))
}

// Info returns the description of d.
func (d *Device) Info() Info { return Info(d.core.Info) }

// Usage returns the bytes of memory that the buffers of d occupy, including freed buffers that queued commands
// still use, and the bytes that its pool keeps for reuse.
func (d *Device) Usage() (inUse, pooled int) {
	defer runtime.KeepAlive(d)
	return d.core.Usage()
}

// Compile compiles and loads k for the range r, as its first launch would, so that a program can fail at start-up.
// The Buffers of k may be zero. A later launch of its types, with the dimensions and the group size of r,
// does not wait for the compiler, whatever the alignment, overlap and lengths of its buffers.
// If k has its real Buffers, Compile also specializes it to its integer fields, their lengths and the size of r.
func (d *Device) Compile(r Range, k Kernel) error {
	defer runtime.KeepAlive(d)
	var grid engine.Grid
	r.fillGrid(&grid)
	return d.core.Compile(&grid, k)
}

// Close closes the queues of d, waiting for each, and frees all its buffers. It returns
// an error only if a queue's context is cancelled while a kernel still runs or compiles.
func (d *Device) Close() error {
	defer runtime.KeepAlive(d)
	return d.core.Close()
}
