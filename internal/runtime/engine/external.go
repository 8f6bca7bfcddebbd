package engine

import (
	"context"

	"github.com/lanes/lanes/internal/kernel/intrinsics"
	"github.com/lanes/lanes/internal/runtime/driver"
)

// ExternalCommand is a command that another library executes, such as a collective of NCCL or MPI.
type ExternalCommand interface {
	// Start is called when the command is submitted. It may block only if the command was enqueued as blocking.
	Start(ExecutionContext) error
	// OnAbort is called if Start has failed, or if the command is skipped. It must not block or call the engine.
	OnAbort(cause error)
}

// ExternalSource is a call of another library, which a graph may issue many times.
type ExternalSource interface {
	// NewCommand returns the command for one issue. If isBlocking is set, its Start is called on another goroutine.
	NewCommand() (_ ExternalCommand, isBlocking bool)
}

// Operands are the buffers of an external command. Commands with the same Token run in issue order, on any queue.
type Operands struct {
	Dst, Src, Token intrinsics.View
	ElemSize        int // of Dst and Src
}

// EnqueueExternal queues a command of source, which overwrites operands.Dst and reads operands.Src.
func (q *Queue) EnqueueExternal(source ExternalSource, operands Operands) {
	c := newCommand("a collective")
	if c.kind, c.source = kindExternal, source; !q.IsRecording() {
		c.external, c.isBlocking = source.NewCommand()
	}
	c.dst = c.addAccess(q.device, "dst", operands.Dst, operands.ElemSize, modeWrite|modeOverwrite)
	c.src = c.addAccess(q.device, "src", operands.Src, operands.ElemSize, modeRead)
	c.addAccess(q.device, "the communicator", operands.Token, 1, modeWrite)
	q.issue(c)
}

// Native returns the interface of the queue's stream for a vendor's library, or nil if the driver has none.
func (q *Queue) Native() driver.Native {
	native, _ := q.stream.(driver.Native)
	return native
}

// FailureUpTo returns the first error of the commands up to sequence that is known without waiting, or nil.
func (q *Queue) FailureUpTo(sequence uint64) error {
	q.device.mutex.Lock()
	defer q.device.mutex.Unlock()
	switch {
	case q.hasFailedAt(sequence):
		return q.cause
	case q.completedSequence >= sequence:
		return nil
	}
	if failedSequence, err := q.stream.Failure(sequence); err != nil {
		_, cause := splitStepError(q.translateError(failedSequence, err))
		return cause
	}
	return context.Cause(q.ctx)
}

// ExecutionContext is the access of an external command to its operands and its queue, during Start.
type ExecutionContext struct {
	Dst, Src driver.Span
	commandID
}

// Queue returns the command's queue.
func (e ExecutionContext) Queue() *Queue { return e.queue }

// Sequence returns the command's sequence number in its queue.
func (e ExecutionContext) Sequence() uint64 { return e.sequence }

// Native returns Queue.Native of the command's queue.
func (e ExecutionContext) Native() driver.Native { return e.queue.Native() }

// Context returns the context of the command's queue.
func (e ExecutionContext) Context() context.Context { return e.queue.ctx }

// Drain waits for the queue's earlier commands, and returns their first error.
func (e ExecutionContext) Drain() error {
	if err := e.queue.synchronizeStream(); err != nil {
		return err
	}
	return e.queue.FailureUpTo(e.sequence)
}

// Download copies len(host) bytes of src, starting at offset, to host, and waits for the copy.
func (e ExecutionContext) Download(host []byte, src driver.Span, offset int) error {
	return pipeline{e.queue, e.sequence, subspan(src, offset, len(host)), host, false}.run()
}

// Upload copies host to dst, starting at offset, and waits for the copy.
func (e ExecutionContext) Upload(dst driver.Span, offset int, host []byte) error {
	return pipeline{e.queue, e.sequence, subspan(dst, offset, len(host)), host, true}.run()
}
