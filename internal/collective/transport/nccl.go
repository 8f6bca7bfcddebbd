package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"github.com/lanes/lanes/internal/collective/control"
	"github.com/lanes/lanes/internal/ffi"
	"github.com/lanes/lanes/internal/runtime/driver"
	"github.com/lanes/lanes/internal/runtime/engine"
)

// runInitializer makes a call in which NCCL may load its plugins, and then restores Go's signal handlers.
// The network plugins load UCX, whose SIGSEGV handler would make a nil dereference in Go fatal.
func runInitializer(gpu driver.Native, call func() error) (err error) {
	ffi.PreserveSignalHandlers(func() { err = gpu.InContext(call) })
	return err
}

// NewNCCLID returns a new ncclUniqueId, which rank 0 sends to all ranks.
func NewNCCLID(gpu driver.Native) ([]byte, error) {
	id := new(ncclID)
	return id[:], runInitializer(gpu, func() error { return ncclGetUniqueID.call(uintptr(unsafe.Pointer(id))) })
}

// ncclCommunicator is a blocking communicator, since a nonblocking one starts a thread for each call. A call waits for
// other ranks only to set up connections, the first time. That call runs on a drained stream, and can be abandoned.
type ncclCommunicator struct {
	threadContext *ffi.ThreadContext
	size          int

	mutex sync.Mutex // held during each call
	comm  uintptr    // 0 once closed
}

// JoinNCCL creates a communicator from the id of NewNCCLID. All ranks must call it.
func JoinNCCL(ctx context.Context, gpu driver.Native, rank, size int, id []byte) (Communicator, error) {
	n, uniqueID := &ncclCommunicator{threadContext: gpu.GetThreadContext(), size: size}, ncclID(id)
	return n, runAbandonable(ctx, func() error {
		return runInitializer(gpu, func() error {
			return initRank(uintptr(unsafe.Pointer(&n.comm)), size, &uniqueID, uintptr(unsafe.Pointer(&uniqueID)), rank)
		})
	})
}

func (*ncclCommunicator) SupportsReduction(t Type, o Op) bool { return o < Max || !t.IsFloat() } // its min and max do not propagate NaN
func (*ncclCommunicator) IsBlocking() bool                    { return false }

var errAborted = errors.New("the NCCL communicator was aborted")

func (n *ncclCommunicator) Run(jobContext context.Context, execution engine.ExecutionContext, r Request, isFirst bool) error {
	if !isFirst {
		return n.enqueue(execution, r)
	}
	if err := execution.Drain(); err != nil {
		return err
	}
	ctx, stop := mergeContexts(jobContext, execution.Context())
	defer stop()
	return runAbandonable(ctx, func() error { return n.enqueue(execution, r) })
}

func (n *ncclCommunicator) enqueue(execution engine.ExecutionContext, r Request) error {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if n.comm == 0 {
		return errAborted
	}
	gpu := execution.Native()
	dst, src, stream := gpu.Address(execution.Dst), gpu.Address(execution.Src), gpu.Handle()
	count, element, op := uintptr(r.Count), uintptr(r.Element), uintptr(r.Reduce)
	switch r.Kind {
	case control.AllReduce, control.Barrier:
		return n.callInContext(ncclAllReduce, src, dst, count, element, op, n.comm, stream)
	case control.Reduce:
		return n.callInContext(ncclReduce, src, dst, count, element, op, uintptr(r.Root), n.comm, stream)
	case control.Broadcast:
		return n.callInContext(ncclBroadcast, src, dst, count, element, uintptr(r.Root), n.comm, stream)
	case control.AllGather:
		return n.callInContext(ncclAllGather, src, dst, count, element, n.comm, stream)
	case control.ReduceScatter:
		return n.callInContext(ncclReduceScatter, src, dst, count, element, op, n.comm, stream)
	}
	previous, status := n.threadContext.Enter() // NCCL's group state is thread-local
	defer n.threadContext.Leave(previous)
	if status != 0 {
		return fmt.Errorf("making the device's context current: CUDA error %d", status)
	}
	return n.issueGroup(dst, src, r, stream)
}

// callInContext calls f in the device's context, with one transition from Go.
func (n *ncclCommunicator) callInContext(f ncclFunction, args ...uintptr) error {
	return f.toError(uintptr(n.threadContext.Call(f.Address, args...)))
}

// issueGroup issues the sends and receives of a SendRecv or an AllToAll.
func (n *ncclCommunicator) issueGroup(dst, src uintptr, r Request, stream uintptr) error {
	err := ncclGroupStart.callNoEscape()
	issueTransfer := func(f ncclFunction, address uintptr, count, peer int) {
		if err == nil && peer != control.NoRank && count > 0 {
			err = f.callNoEscape(address, uintptr(count), uintptr(r.Element), uintptr(peer), n.comm, stream)
		}
	}
	if r.Kind == control.SendRecv {
		issueTransfer(ncclSend, src, r.Count, r.To)
		issueTransfer(ncclRecv, dst, r.Received, r.From)
	}
	for peer := 0; peer < n.size && r.Kind == control.AllToAll; peer++ {
		blockOffset := uintptr(peer * r.Count * r.Element.Size())
		issueTransfer(ncclSend, src+blockOffset, r.Count, peer)
		issueTransfer(ncclRecv, dst+blockOffset, r.Count, peer)
	}
	return cmp.Or(err, ncclGroupEnd.callNoEscape())
}

func (n *ncclCommunicator) GetAsyncError() error {
	if !n.mutex.TryLock() {
		return nil
	}
	defer n.mutex.Unlock()
	var result uint32
	if n.comm == 0 {
		return nil
	} else if err := ncclCommGetAsyncError.call(n.comm, uintptr(unsafe.Pointer(&result))); err != nil {
		return err
	}
	return ncclCommGetAsyncError.toError(uintptr(result))
}

func (n *ncclCommunicator) Close(isGraceful bool) error {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	destroy, comm := ncclCommAbort, n.comm
	if n.comm = 0; isGraceful {
		destroy = ncclCommDestroy
	}
	return n.callInContext(destroy, comm)
}
