// Package collective provides collective communication between processes, called ranks: through NCCL on a cuda device, and MPI on any other.
//
// A call is queued like a launch. All ranks must make the same calls on a Comm, in the same order. If they do not, or if one
// exits, faults or times out, waits on the other ranks return an *Error, and the Comm is no longer usable.
package collective

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/collective/control"
	"github.com/lanes/lanes/internal/collective/transport"
	"github.com/lanes/lanes/internal/runtime/engine"
)

// Error is a failure of the whole job. Its field Ranks lists the ranks that failed, timed out or made a mismatched call, if they are known.
type Error = control.Error

// ErrNoLibrary is wrapped by the error that Join returns if NCCL or MPI is not installed.
var ErrNoLibrary = transport.ErrNoLibrary

// Comm is a communicator: one rank's handle on a job. Its calls run in the order in which they are queued, even on different queues of its device.
type Comm struct {
	rank, size    int
	library       string
	timeout       time.Duration
	device        *lanes.Device
	client        *control.Client
	communicator  transport.Communicator
	orderingToken lanes.Buffer[int32] // each call is recorded as writing it, which orders the calls across queues
	closeResult   chan error          // receives the result of communicator.Close
	closeOnce     func() error

	lastCommand  atomic.Pointer[callCommand] // saves a repeated call the lookup in commandCache
	mutex        sync.Mutex
	commandCache map[control.Call]*callCommand // by signature
}

// Join creates this rank's Comm on dev, and returns once all ranks have called it.
// It fails if ctx is cancelled or c.Timeout elapses first. Cancelling ctx after Join has returned has no effect.
func Join(ctx context.Context, dev *lanes.Device, c Config) (*Comm, error) {
	comm, err := join(ctx, dev, c)
	if _, ok := errors.AsType[*Error](err); err != nil && !ok {
		return nil, fmt.Errorf("collective.Join: %w", err)
	}
	return comm, err
}

func join(ctx context.Context, dev *lanes.Device, config Config) (*Comm, error) {
	rendezvous, err := config.newRendezvousConfig()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, control.GetStallTimeout(rendezvous.Timeout), fmt.Errorf("timeout after %v waiting for all ranks to join", rendezvous.Timeout))
	defer cancel()
	q := dev.Queue(ctx)
	c := &Comm{rank: config.Rank, size: config.Size, timeout: rendezvous.Timeout, device: dev, orderingToken: lanes.Alloc[int32](q, 1), commandCache: map[control.Call]*callCommand{}}
	gpu := engine.GetQueue(q).Native()
	if err := q.Close(); err != nil {
		return nil, err
	}
	loadLibrary := transport.LoadMPI
	if rendezvous.Library = "MPI"; gpu != nil {
		loadLibrary, rendezvous.Library = transport.LoadNCCL, "NCCL"
		if config.isLoopback() && os.Getenv("NCCL_SOCKET_IFNAME") == "" { // NCCL would listen on the network
			err = os.Setenv("NCCL_SOCKET_IFNAME", "lo")
		}
	}
	if err == nil {
		c.library, err = loadLibrary()
	}
	if err == nil && gpu != nil && c.rank == 0 {
		rendezvous.Payload, err = transport.NewNCCLID(gpu)
	}
	release := func() error { return nil }
	if err == nil && rendezvous.Store == nil {
		rendezvous.Store = &transport.MPIEndpointStore{}
		release, err = transport.AcquireMPI(ctx, c.rank, c.size)
	}
	if err == nil {
		c.client, rendezvous.Payload, err = control.Rendezvous(ctx, rendezvous)
	}
	if err != nil {
		return nil, err
	}

	stop := context.AfterFunc(ctx, func() { c.client.Fail(context.Cause(ctx)) })
	if gpu != nil {
		c.communicator, err = transport.JoinNCCL(c.client.Context, gpu, c.rank, c.size, rendezvous.Payload)
	} else {
		c.communicator, err = transport.JoinMPI(c.client.Context, c.rank, c.size)
	}
	if stop(); err != nil {
		c.client.Fail(err)
		c.client.WaitForShutdown()
		return nil, context.Cause(c.client.Context)
	}
	c.closeResult, c.closeOnce = make(chan error, 1), sync.OnceValue(c.shutDown)
	go c.monitorLibrary(release)
	return c, nil
}

// monitorLibrary forwards the library's asynchronous errors to the control plane, and closes the communicator once the job has closed or failed.
func (c *Comm) monitorLibrary(release func() error) {
	for ticks := time.Tick(100 * time.Millisecond); c.client.Context.Err() == nil; {
		select {
		case <-c.client.Context.Done():
		case <-ticks:
			if err := c.communicator.GetAsyncError(); err != nil {
				c.client.Fail(err)
			}
		}
	}
	isGraceful := errors.Is(context.Cause(c.client.Context), control.ErrClosed)
	err := c.communicator.Close(isGraceful)
	if isGraceful {
		err = errors.Join(err, release())
	}
	c.closeResult <- err
}

// Rank returns this process's rank, in [0, Size).
func (c *Comm) Rank() int { return c.rank }

// Size returns the number of ranks in the job.
func (c *Comm) Size() int { return c.size }

// Library returns the name and version of the NCCL or MPI library that moves the data.
func (c *Comm) Library() string { return c.library }

// Close is the last call of every rank. It waits for the earlier calls and for the other ranks, and returns the job's failure, if any.
// Close a Comm before its device. Closing a process's last Comm finalizes MPI, which cannot be initialized again.
func (c *Comm) Close() error { return c.closeOnce() }

func (c *Comm) shutDown() error {
	q := c.device.Queue(context.Background())
	enqueueCall(q, c, transport.Request{Call: control.Call{Kind: control.Close}}, lanes.Buffer[int32]{}, lanes.Buffer[int32]{})
	_ = q.Close() // any error has already failed the job
	<-c.client.Context.Done()
	c.client.WaitForShutdown()
	c.orderingToken.Free()
	failure, closeTimeout := context.Cause(c.client.Context), 5*time.Second // for a library to abort
	if errors.Is(failure, control.ErrClosed) {
		failure, closeTimeout = nil, c.timeout
	}
	select {
	case err := <-c.closeResult:
		return errors.Join(failure, err)
	case <-time.After(closeTimeout):
		return errors.Join(failure, fmt.Errorf("collective: Comm.Close: %s did not shut down within %v", c.library, closeTimeout))
	}
}
