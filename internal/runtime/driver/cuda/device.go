// Package cuda runs kernels on NVIDIA GPUs, through the driver alone.
package cuda

import (
	"os"
	"sync"
	"unsafe"

	"github.com/lanes/lanes/internal/ffi"
	"github.com/lanes/lanes/internal/kernel/intrinsics"
	"github.com/lanes/lanes/internal/runtime/driver"
	"github.com/lanes/lanes/internal/runtime/hostmem"
)

type device struct {
	gpu
	// context is the GPU's primary one. It is never released: starting it again takes a third of a second.
	context       uintptr
	threadContext ffi.ThreadContext
	poller        driver.Poller
	programs      driver.Programs[*program]

	cancellations sync.WaitGroup // each stream, until its call of cancel has returned or cannot start

	mutex   sync.Mutex
	idle    []*stream
	control stream // only its handle is used
	graphs  map[*graph]struct{}
	slots   []slot // unused ones
	slabs   []*driver.Memory
	events  [2][]*fence // released ones: untimed, timed
	closed  bool
}

func open(index int) (driver.Device, error) {
	found, err := getInventory()
	if err != nil {
		return nil, err
	}
	d := &device{gpu: found.supported[index], graphs: map[*graph]struct{}{}}
	r := cuDevicePrimaryCtxRetain.call(uintptr(unsafe.Pointer(&d.context)), uintptr(d.handle))
	d.threadContext = d.newThreadContext()
	return d, cuDevicePrimaryCtxRetain.wrap(r)
}

func (d *device) Alloc(size int) (*driver.Memory, error) {
	m := &driver.Memory{}
	return m, d.call(cuMemAlloc, uintptr(unsafe.Pointer(&m.Address)), uintptr(size))
}

func (d *device) MarkUninitialized(m *driver.Memory) *driver.Memory { return m }

func hostAddress(m *driver.Memory) uintptr { return uintptr(intrinsics.Address(m.Host)) }

// registeredMemory has each *driver.Memory that is registered with the driver. The collector must not reuse those pages:
// the GPU can still access them, and registering them again fails with error 712.
var registeredMemory sync.Map

// Pin registers whole pages, since no page may be registered twice. Go's heap does not move.
func (d *device) Pin(size int) (*driver.Memory, error) {
	const portable, deviceMap = 1, 2
	page := os.Getpagesize()
	bytes, err := hostmem.MakeAligned((size+page-1)/page*page, page)
	if err != nil {
		return nil, err
	}
	m := &driver.Memory{Host: bytes}
	if err := d.call(cuMemHostRegister, hostAddress(m), uintptr(len(m.Host)), portable|deviceMap); err != nil {
		return nil, err
	}
	registeredMemory.Store(m, nil)
	if err := d.call(cuMemHostGetDevicePointer, uintptr(unsafe.Pointer(&m.Address)), hostAddress(m), 0); err != nil {
		d.Free(m)
		return nil, err
	}
	return m, nil
}

// Free fails only on a lost device. Its host memory then stays registered, and so stays allocated.
func (d *device) Free(m *driver.Memory) {
	if m.Host == nil {
		d.callFast(cuMemFree, uintptr(m.Address))
	} else if d.callFast(cuMemHostUnregister, hostAddress(m)) == 0 {
		registeredMemory.Delete(m)
	}
}

func (d *device) Close() {
	d.cancellations.Wait()
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for g := range d.graphs {
		d.callFast(cuGraphExecDestroy, g.executable)
	}
	if clear(d.graphs); d.control.handle != 0 {
		d.callFast(cuStreamDestroy, d.control.handle)
	}
	for _, s := range d.idle {
		d.callFast(cuStreamDestroy, s.handle)
	}
	for _, f := range append(d.events[0], d.events[1]...) {
		d.callFast(cuEventDestroy, f.event)
	}
	for _, p := range d.programs.List() {
		d.callFast(cuModuleUnload, p.module)
	}
	for _, slab := range d.slabs {
		d.Free(slab)
	}
	d.closed = true
}
