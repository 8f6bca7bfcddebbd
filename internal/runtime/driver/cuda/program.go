package cuda

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"github.com/lanes/lanes/internal/aligned"
	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/compiler/target"
	"github.com/lanes/lanes/internal/kernel/intrinsics"
	"github.com/lanes/lanes/internal/runtime/driver"
)

type program struct {
	*abi.Artifact
	firstCheck       uint64
	module, function uintptr
}

func (d *device) GetTarget() target.Target {
	t := target.NewPTX(d.arch, int(d.driverVersion))
	t.CoarseningThreshold = target.ComputeCoarseningThreshold(d.info.Cores)
	t.HasGraphs = d.driverVersion >= graphVersion
	t.HasDependentLaunch = t.HasGraphs && d.arch >= target.Hopper
	return t
}

func (d *device) Load(a *abi.Artifact) (driver.Program, error) {
	const errorLog, errorLogSize, maxDynamicShared = 5, 6, 8
	p := &program{Artifact: a.CopyWithoutCode()}
	text, entry, log := slices.Concat(a.Code, []byte{0}), append([]byte(a.Entry), 0), aligned.MakeBytes(4096, 1)
	if a.HasVendorCode {
		var err error
		if text, err = compileCUDASource(text, d.arch, d.driverVersion); err != nil {
			return nil, err
		}
	}
	options, values := [...]uint32{errorLog, errorLogSize}, [...]uintptr{uintptr(intrinsics.Address(log)), uintptr(len(log))}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(&log[0])
	err := d.call(cuModuleLoadDataEx, uintptr(unsafe.Pointer(&p.module)), uintptr(unsafe.Pointer(&text[0])),
		uintptr(len(options)), uintptr(unsafe.Pointer(&options)), uintptr(unsafe.Pointer(&values)))
	if err != nil {
		log, _, _ = bytes.Cut(log, []byte{0})
		return nil, fmt.Errorf("%w\n%s", err, log)
	}
	p.firstCheck = d.programs.Add(p, p.Artifact)
	err = d.call(cuModuleGetFunction, uintptr(unsafe.Pointer(&p.function)), p.module, uintptr(unsafe.Pointer(&entry[0])))
	if err == nil && a.UsesExternShared() {
		err = d.call(cuFuncSetAttribute, p.function, maxDynamicShared, uintptr(d.info.MaxGroupMemory))
	}
	if err != nil {
		d.Unload(p)
		return nil, err
	}
	return p, nil
}

func (d *device) Unload(loaded driver.Program) {
	p := loaded.(*program)
	d.programs.Remove(p.firstCheck)
	d.callFast(cuModuleUnload, p.module)
}
