package opencl

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/ffi"
	"github.com/lanes/lanes/internal/runtime/driver"
)

type program struct {
	*abi.Artifact
	firstCheck              uint64
	handle, entry, constant uintptr // constant has the tables

	mutex sync.Mutex // a kernel's arguments are its own state, until it is enqueued
	// arguments has the memory object or the size of shared memory that each parameter is set to, or unsetArgument.
	arguments    []uintptr
	releaseCount uint64 // of the device, when arguments was last cleared
}

func (d *device) Load(a *abi.Artifact) (driver.Program, error) {
	p := &program{Artifact: a.CopyWithoutCode()}
	if limit := a.MaxArgumentBytes/8 - abi.OpenCLFixedParameters; len(p.OpenCL.UsedBuffers) > limit {
		return nil, fmt.Errorf("the kernel uses %d buffers, over the limit of %d on %s", len(p.OpenCL.UsedBuffers), limit, d.info.Name)
	}
	if a.HasVendorCode && bytes.Contains(a.Code, []byte("EXTENSION cl_khr_fp16")) && !d.hasHalf {
		return nil, fmt.Errorf("%w: %s lacks cl_khr_fp16", errors.ErrUnsupported, d.info.Name)
	}
	if size := int64(a.GroupSize()); d.info.Host && size*a.PrivateSize > maxGroupPrivateBytes {
		return nil, fmt.Errorf("%w: a work-item's variables take %d bytes, over the limit of %d in a group of %d on %s",
			errors.ErrUnsupported, a.PrivateSize, maxGroupPrivateBytes/size, size, d.info.Name)
	}
	var err error
	if ffi.PreserveSignalHandlers(func() { err = d.build(p, a.Code) }); err != nil {
		p.release()
		return nil, err
	}
	p.arguments = make([]uintptr, abi.OpenCLFixedParameters+len(p.OpenCL.UsedBuffers)+1)
	p.clearArguments()
	p.firstCheck = d.programs.Add(p, p.Artifact)
	return p, nil
}

const unsetArgument = ^uintptr(0)

func (p *program) clearArguments() {
	for i := range p.arguments {
		p.arguments[i] = unsetArgument
	}
}

func (d *device) Unload(loaded driver.Program) {
	p := loaded.(*program)
	d.programs.Remove(p.firstCheck)
	d.releaseWhenIdle(p.release)
}

func (d *device) build(p *program, code []byte) (err error) {
	const buildLog = 0x1183
	text, entry, options := slices.Concat(code, []byte{0}), append([]byte(p.Entry), 0), append([]byte(d.buildOptions), 0)
	if p.HasVendorCode { // a vendor's functions are tested under its default options
		options = []byte{0}
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	start := &text[0]
	pinner.Pin(start)
	if p.handle, err = clCreateProgramWithSource.create(d.context, 1, uintptr(unsafe.Pointer(&start)), 0); err != nil {
		return err
	}
	if err := clBuildProgram.call(p.handle, 0, 0, uintptr(unsafe.Pointer(&options[0])), 0, 0); err != nil {
		return fmt.Errorf("%w\n%s", err, clGetProgramBuildInfo.text(p.handle, d.handle, buildLog))
	}
	if p.entry, err = clCreateKernel.create(p.handle, uintptr(unsafe.Pointer(&entry[0]))); err == nil && len(p.OpenCL.Constants) > 0 {
		p.constant, err = d.newObject(copyHostData, p.OpenCL.Constants)
	}
	return err
}

func (p *program) release() {
	releaseIfCreated(clReleaseKernel, p.entry)
	releaseIfCreated(clReleaseProgram, p.handle)
	releaseIfCreated(clReleaseMemObject, p.constant)
}

func releaseIfCreated(release function, object uintptr) {
	if object != 0 {
		release.callFast(object)
	}
}
