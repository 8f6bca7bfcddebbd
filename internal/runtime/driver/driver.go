// Package driver is the interface through which each kind of device loads and runs an abi.Artifact. Drivers never see IR or Go source.
package driver

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/compiler/target"
	"github.com/lanes/lanes/internal/ffi"
	"github.com/lanes/lanes/internal/runtime/hostmem"
	"github.com/lanes/lanes/internal/sanitizer/race"
)

// Errors that drivers wrap.
var (
	ErrOutOfMemory = hostmem.ErrOutOfMemory
	ErrDeviceLost  = errors.New("device lost")
	ErrNoDevice    = errors.New("no such device")
)

// Info describes a device. lanes.Info documents the fields.
type Info struct {
	Name, Kind, Model, UUID, Driver    string
	Memory                             int
	Cores                              int
	MaxGroupSize, MaxGroupMemory       int
	MaxWarp                            int
	Float64, Subnormals, ExactDivision bool
	Atomics64, ForwardProgress         bool
	Host, FindsRaces                   bool
	Watchdog                           bool
}

// GetLimits returns the fields of info that decide whether the device can run a kernel.
func (info *Info) GetLimits() target.Limits {
	return target.Limits{
		MaxGroupSize: info.MaxGroupSize, MaxGroupMemory: info.MaxGroupMemory, MaxWarp: info.MaxWarp,
		Float64: info.Float64, Subnormals: info.Subnormals, ExactDivision: info.ExactDivision,
		Atomics64: info.Atomics64, ForwardProgress: info.ForwardProgress,
	}
}

// Driver finds the devices of one kind.
type Driver struct {
	Kind string
	// List returns an error that wraps ErrNoDevice if the driver is not installed, or has no device.
	List func() ([]Info, error)
	// Open takes an index into the result of List.
	Open func(index int) (Device, error)
	// ListUnsupported, if set, returns by name the devices that List omits, each with an error that wraps ErrNoDevice.
	ListUnsupported func() map[string]error
}

// All is the drivers of this program, the best first. Package lanes sets it, and tests add drivers with injected faults.
var All []Driver

// Device is an open device. It is safe for concurrent use.
type Device interface {
	// GetTarget returns what kernels for the device are compiled for. Its Limits are taken from Info.
	GetTarget() target.Target
	// Load takes an Artifact that was generated for GetTarget, and does not modify it.
	Load(a *abi.Artifact) (Program, error)
	// Unload frees a program that no launch or Failure will use again. It may wait for all running kernels.
	Unload(p Program)
	// Alloc returns uninitialized memory at a multiple of 256 bytes.
	Alloc(size int) (*Memory, error)
	// MarkUninitialized returns m for use as an uninitialized buffer. The sanitizer then reports reads of its unwritten bytes.
	MarkUninitialized(m *Memory) *Memory
	// Pin returns zeroed Go memory that the device can access.
	Pin(size int) (*Memory, error)
	// Free may wait for all running kernels.
	Free(m *Memory)
	// NewStream makes a stream, which may skip its commands once ctx is cancelled.
	NewStream(ctx context.Context) (Stream, error)
	// Close is called once all memory is freed and all streams are closed.
	Close()
}

// Program is a loaded kernel, which is opaque outside its driver.
type Program any

// Memory is one allocation.
type Memory struct {
	Address uint64  // in the device's address space; 0 if there is only Host, or only Handle
	Handle  uintptr // an OpenCL memory object
	Size    int     // if the driver needs it
	Host    []byte  // nil unless the host can access it
	Written race.Written
}

// Span is a byte range of an allocation. Memory is nil for an empty buffer.
type Span struct {
	Memory       *Memory
	Offset, Size int
}

// Bytes is the span as the host sees it.
func (s Span) Bytes() []byte {
	if s.Memory == nil {
		return nil
	}
	return s.Memory.Host[s.Offset : s.Offset+s.Size]
}

// Launch is one run of a program. A stream keeps none of its slices.
type Launch struct {
	Program   Program
	Extent    [3]int // in work-items, none 0
	Kernel    any    // the Go value, if the target has no code
	Arguments []byte // its block, in which the driver fills in the buffers' addresses
	Buffers   []Span

	KernelType        reflect.Type
	DynamicSharedSize int64 // the bytes of the SharedArrays, for each group
	// Step orders the launches of a GraphDevice that share a sequence number, from 1 to MaxGraphNodes. It is 0 for any other.
	Step int
}

// Stream runs commands asynchronously and in order. Their sequence numbers increase.
// Once a kernel has faulted, later kernels do nothing. One goroutine at a time launches, but any may call the rest.
type Stream interface {
	Launch(sequence uint64, l *Launch) error
	Copy(sequence uint64, dst, src Span) error
	Zero(sequence uint64, dst Span) error
	// Fence follows the commands submitted so far. Only a timed fence supports Since.
	Fence(timed bool) (Fence, error)
	// Failure returns the first failed command with a sequence number up to done, which a fence has shown to be complete.
	Failure(done uint64) (sequence uint64, err error)
	// Close is called once all commands have completed.
	Close()
}

// Native is a Stream on which a vendor's library can queue work of its own.
type Native interface {
	Handle() uintptr
	Address(s Span) uintptr
	// InContext calls f on an OS thread on which the device is the current one, then restores the thread's
	// previous context. It works after Close too.
	InContext(f func() error) error
	// GetThreadContext returns the context that InContext makes current.
	GetThreadContext() *ffi.ThreadContext
}

// Fence is a position in a stream.
type Fence interface {
	Done() (bool, error)
	// Wait holds no OS thread for long. It returns context.Cause if ctx ends first.
	Wait(ctx context.Context) error
	// Since is the device's time between two fences that are done.
	Since(start Fence) (time.Duration, error)
	Release()
}

// FormatUUID formats a GPU's UUID as nvidia-smi does.
func FormatUUID(id [16]byte) string {
	return fmt.Sprintf("GPU-%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}
