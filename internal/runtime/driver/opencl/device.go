package opencl

import (
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/lanes/lanes/internal/compiler/target"
	"github.com/lanes/lanes/internal/kernel/intrinsics"
	"github.com/lanes/lanes/internal/runtime/driver"
	"github.com/lanes/lanes/internal/runtime/hostmem"
)

type device struct {
	*physicalDevice
	context  uintptr
	poller   driver.Poller
	programs driver.Programs[*program]
	used     atomic.Int64 // bytes. A runtime may put off an allocation, and its failure, until the first use

	// releaseCount counts released buffers. A new buffer may have the handle of one of them.
	releaseCount atomic.Uint64

	statuses   statusAllocator
	background sync.WaitGroup // the goroutines that clear the status of closed streams

	cancelMutex sync.Mutex // held during calls on cancelQueue
	cancelQueue uintptr    // writes the Cancelled flags; 0 on a CPU

	launchMutex sync.RWMutex // a launch holds it for reading, and releaseWhenIdle for writing

	mutex       sync.Mutex
	idle        []*stream
	busyStreams map[*stream]struct{} // the open streams that have launched a kernel since releaseWhenIdle last found none running
}

func open(index int) (driver.Device, error) {
	all, err := getDevices()
	if err != nil {
		return nil, err
	}
	d := &device{physicalDevice: all[index], poller: driver.Poller{NoSpinning: all[index].info.Host}, busyStreams: map[*stream]struct{}{}}
	if d.context, err = all[index].context(); err == nil && !d.info.Host {
		d.cancelQueue, err = clCreateCommandQueue.create(d.context, d.handle, 0)
	}
	return d, err
}

func (d *device) GetTarget() target.Target {
	t := d.target
	if d.info.Host { // a CPU runtime vectorizes adjacent work-items, but not across a check or a narrowed index
		t.ProofThreshold, t.Prefer64BitAddressing = 1<<14, true
	} else {
		t.CoarseningThreshold = target.ComputeCoarseningThreshold(d.info.Cores)
		t.UploadsPinnedMemory = true // NVIDIA's runtime does so in a small clEnqueueWriteBuffer
	}
	return t
}

// Flags of a memory object.
const (
	readWrite      = 1
	useHostBytes   = 8
	allocHostBytes = 16 // a CPU's runtime then allocates at once, and not at the first use
	copyHostData   = 32
)

// pageSize is an alignment at which CPU runtimes use host memory directly, and not a copy.
const pageSize = 4096

func (d *device) newObject(flags uintptr, bytes []byte) (uintptr, error) {
	return clCreateBuffer.create(d.context, readWrite|flags, uintptr(len(bytes)), uintptr(unsafe.Pointer(&bytes[0])))
}

func (d *device) reserve(size int) error {
	if size > d.maxAllocation {
		return fmt.Errorf("%w: one buffer may take at most %d bytes", driver.ErrOutOfMemory, d.maxAllocation)
	}
	if d.used.Add(int64(size)) > int64(d.info.Memory) {
		d.used.Add(-int64(size))
		return fmt.Errorf("%w: buffers may take at most %d bytes", driver.ErrOutOfMemory, d.info.Memory)
	}
	return nil
}

// Alloc returns the memory object as the address.
func (d *device) Alloc(size int) (*driver.Memory, error) {
	if !d.info.Host {
		return d.newMemory(size, readWrite, nil)
	} else if err := hostmem.Reserve(size); err != nil {
		return nil, err
	}
	m, err := d.newMemory(size, readWrite|allocHostBytes, nil)
	if err != nil {
		hostmem.Release(size)
	}
	return m, err
}

func (d *device) newMemory(size int, flags uintptr, host []byte) (*driver.Memory, error) {
	if err := d.reserve(size); err != nil {
		return nil, err
	}
	object, err := clCreateBuffer.create(d.context, flags, uintptr(size), uintptr(intrinsics.Address(host)))
	if err != nil {
		d.used.Add(-int64(size))
		return nil, err
	}
	return &driver.Memory{Handle: object, Size: size, Host: host}, nil
}

func (d *device) MarkUninitialized(m *driver.Memory) *driver.Memory { return m }

// Pin returns a memory object that is the Go memory itself on a CPU. Elsewhere it is a mirror, which streams
// bring up to date around each use: OpenCL 1.2 has no memory that both sides may touch without mapping it.
func (d *device) Pin(size int) (*driver.Memory, error) {
	bytes, err := hostmem.MakeAligned(size, pageSize)
	if err != nil {
		return nil, err
	} else if d.info.Host {
		return d.newMemory(size, readWrite|useHostBytes, bytes)
	}
	m, err := d.Alloc(size)
	if err == nil {
		m.Host = bytes
	}
	return m, err
}

func (d *device) Free(m *driver.Memory) {
	d.releaseWhenIdle(func() {
		d.releaseCount.Add(1)
		clReleaseMemObject.callFast(m.Handle)
	})
	if d.used.Add(-int64(m.Size)); d.info.Host && m.Host == nil {
		hostmem.Release(m.Size)
	}
}

func (d *device) Close() {
	d.background.Wait()
	d.statuses.release(d.cancelQueue)
	releaseIfCreated(clReleaseCommandQueue, d.cancelQueue)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, s := range d.idle {
		s.release()
	}
	for _, p := range d.programs.List() {
		p.release()
	}
}
