package cuda

import (
	"context"
	"sync/atomic"
	"unsafe"

	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/runtime/driver"
)

// slot is a little device memory, and as much pinned memory. A stream has its abi.PTXStatus and abi.PTXReport there, and a graph its abi.PTXReplay.
type slot struct {
	address, reportAddress uint64
	report                 *abi.PTXReport
}

// takeSlot is called with the device's mutex held.
func (d *device) takeSlot() (slot, error) {
	const count, spacing = 256, 256
	const _ = spacing - unsafe.Sizeof(abi.PTXReport{}) // a report must fit
	if len(d.slots) > 0 {
		return pop(&d.slots), nil
	}
	words, err := d.Alloc(count * spacing)
	if err != nil {
		return slot{}, err
	}
	d.slabs = append(d.slabs, words)
	reports, err := d.Pin(count * spacing)
	if err != nil {
		return slot{}, err
	}
	d.slabs = append(d.slabs, reports)
	for offset := uint64(0); offset < count*spacing; offset += spacing {
		d.slots = append(d.slots, slot{words.Address + offset, reports.Address + offset, (*abi.PTXReport)(unsafe.Pointer(&reports.Host[offset]))})
	}
	return pop(&d.slots), nil
}

// resetStatus prepares s for a new queue, unless it has neither failed nor been cancelled since the last reset.
func (s *stream) resetStatus() error {
	if s.report.Sequence == 0 && s.report.IsActive != 0 {
		return nil
	}
	*s.report = abi.PTXReport{IsActive: 1}
	return s.device.call(cuMemsetD8Async, uintptr(s.address), 0xFF, unsafe.Sizeof(abi.PTXStatus{}), s.handle)
}

func (s *stream) Failure(done uint64) (uint64, error) {
	position := atomic.LoadUint64(&s.report.Sequence)
	sequence, step := max(position>>abi.NodeBits, s.minSequence.Load()), int(position%(1<<abi.NodeBits))
	if position == 0 || sequence > done {
		return 0, nil
	}
	err := s.device.programs.DecodeFailure(s.ctx, &s.report.Report)
	if step > 0 {
		err = &driver.StepError{Step: step, Err: err}
	}
	return sequence, err
}

// cancel stops the kernels of s, and keeps s from its next queue until it no longer writes the status.
// Its errors are those of a lost device, which the queue's own calls return.
func (s *stream) cancel() {
	d := s.device
	defer d.cancellations.Done()
	defer s.release()
	atomic.StoreUint32(&s.report.IsActive, 0)
	control, err := d.getControlStream()
	if err != nil || d.callFast(cuMemsetD32Async, uintptr(s.address)+unsafe.Offsetof(abi.PTXStatus{}.IsActive), 0, 1, control.handle) != 0 {
		return
	}
	if written, err := control.Fence(false); err == nil {
		_ = written.Wait(context.Background())
		written.Release()
	}
}

// getControlStream returns the stream for operations that must not wait for any queue.
func (d *device) getControlStream() (*stream, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.control.handle == 0 {
		d.control.device = d
		return &d.control, d.control.create()
	}
	return &d.control, nil
}
