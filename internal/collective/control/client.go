package control

import (
	"context"
	"errors"
	"math"
	"sync"
	"time"
)

// Command identifies a call that has started on this rank.
type Command struct {
	Queue    Queue
	Sequence uint64 // its sequence number in Queue
}

// Queue is the part of an engine queue that a Client needs.
type Queue interface {
	// FailureUpTo returns the error, if already known, of the commands up to and including sequence. It does not block.
	FailureUpTo(sequence uint64) error
	// Poll makes the calls that have completed on the device request their confirmation.
	Poll()
}

// Client is one rank's connection to the coordinator. Its calls are numbered from 1.
type Client struct {
	// Context is cancelled when the job fails or closes. Its cause is the failure, or ErrClosed.
	Context context.Context
	cancel  context.CancelCauseFunc

	rank       int
	timeout    time.Duration
	connection *connection
	wakeup     chan struct{} // makes runSendLoop send a report now
	goroutines sync.WaitGroup

	mutex                      sync.Mutex
	nextReport                 reportMessage
	sentCalls                  []callRun // of the previous report; double-buffered with nextReport.Calls
	lastCommand                Command
	callCount, auditRequested  uint64
	matchedCount, auditedCount uint64
	answeredRound              uint64
	statusChanged              chan struct{} // closed and replaced on each status message
	lastProgress               time.Time     // when a call was last confirmed, or the client was last idle
}

// tickInterval is the period at which a client polls its queue, and reports calls for which nothing waits.
const tickInterval = 20 * time.Millisecond

func newClient(conn *connection, config RendezvousConfig, coordinatorDone chan struct{}) *Client {
	c := &Client{rank: config.Rank, timeout: config.Timeout, connection: conn, wakeup: make(chan struct{}, 1), statusChanged: make(chan struct{}), lastProgress: time.Now()}
	c.Context, c.cancel = context.WithCancelCause(context.Background())
	c.goroutines.Go(c.runReceiveLoop)
	c.goroutines.Go(c.runSendLoop)
	c.goroutines.Go(func() { <-coordinatorDone })
	return c
}

// ErrClosed is the cause of Client.Context once all ranks have called Close.
var ErrClosed = errors.New("collective: the Comm is closed")

// Fail fails the job with err, an error on this rank, unless the job has already failed. It does not block.
func (c *Client) Fail(err error) { c.cancel(&localFailure{c.rank, err}) }

type localFailure struct {
	rank  int
	cause error
}

func (f *localFailure) Error() string   { return f.toRankError().Error() }
func (f *localFailure) Unwrap() []error { return []error{f.toRankError(), f.cause} }
func (f *localFailure) toRankError() *Error {
	return newRankError([]int{f.rank}, "rank %d failed: %v", f.rank, f.cause)
}

// WaitForShutdown blocks until Context is cancelled and the other ranks have been sent its cause.
func (c *Client) WaitForShutdown() { c.goroutines.Wait() }

// RecordCall adds call to the next report, and returns the call's number. It sends nothing.
func (c *Client) RecordCall(call Call, command Command) uint64 {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if runs := c.nextReport.Calls; len(runs) == 0 || runs[len(runs)-1].Call != call {
		c.nextReport.Calls = append(c.nextReport.Calls, callRun{Call: call})
	}
	c.nextReport.Calls[len(c.nextReport.Calls)-1].Length++
	c.lastCommand = command
	c.callCount++
	return c.callCount
}

func (c *Client) wakeSender() {
	select {
	case c.wakeup <- struct{}{}:
	default:
	}
}

// WaitMatched blocks until the first callCount calls are matched by the other ranks. It returns early if the job fails or ctx is cancelled.
func (c *Client) WaitMatched(ctx context.Context, callCount uint64) error {
	c.wakeSender()
	return c.waitUntil(ctx, func() bool { return c.matchedCount >= callCount })
}

// WaitConfirmed blocks until the first callCount calls, which have completed on this rank, are matched
// and an audit round has found no failed rank. It returns early if the job fails or ctx is cancelled.
func (c *Client) WaitConfirmed(ctx context.Context, callCount uint64) error {
	return c.waitUntil(ctx, func() bool { return c.requestConfirmation(callCount) })
}

// IsConfirmed is the non-blocking form of WaitConfirmed. If the job has failed, it returns true and the failure.
func (c *Client) IsConfirmed(callCount uint64) (bool, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.requestConfirmation(callCount) {
		return true, nil
	}
	return c.Context.Err() != nil, context.Cause(c.Context)
}

// requestConfirmation requests an audit of the first callCount calls, and reports whether they are already confirmed. The caller holds c.mutex.
func (c *Client) requestConfirmation(callCount uint64) bool {
	if callCount > c.auditRequested {
		c.auditRequested, c.nextReport.Audit = callCount, callCount
		c.wakeSender()
	}
	return min(c.matchedCount, c.auditedCount) >= callCount
}

func (c *Client) waitUntil(ctx context.Context, isSatisfied func() bool) error {
	for {
		failure := context.Cause(c.Context) // read before the status, which is updated before the cancellation
		c.mutex.Lock()
		isDone, changed := isSatisfied(), c.statusChanged
		c.mutex.Unlock()
		if isDone {
			return nil
		} else if failure != nil {
			return failure
		}
		select {
		case <-changed:
		case <-c.Context.Done():
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (c *Client) runReceiveLoop() {
	for {
		var message coordinatorMessage
		switch err := c.connection.decoder.Decode(&message); {
		case err != nil:
			c.cancel(newRankError([]int{0}, "rank 0 exited or lost its connection to rank %d", c.rank))
		case message.Failure != nil:
			c.cancel(message.Failure)
		case message.Closed:
			c.handleMessage(coordinatorMessage{Matched: math.MaxUint64, Audited: math.MaxUint64})
			c.cancel(ErrClosed)
		default:
			c.handleMessage(message)
			continue
		}
		return
	}
}

func (c *Client) handleMessage(message coordinatorMessage) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if min(message.Matched, message.Audited) > min(c.matchedCount, c.auditedCount) {
		c.lastProgress = time.Now()
	}
	c.matchedCount, c.auditedCount = message.Matched, message.Audited
	close(c.statusChanged)
	if c.statusChanged = make(chan struct{}); message.Ask > c.answeredRound {
		c.answeredRound, c.nextReport.Answer = message.Ask, message.Ask
		c.wakeSender()
	}
}

// runSendLoop sends all reports. The last one holds this rank's failure, if any.
func (c *Client) runSendLoop() {
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	for c.Context.Err() == nil {
		select {
		case <-c.Context.Done():
		case <-c.wakeup:
		case <-ticker.C:
			c.checkProgress()
		}
		c.sendReport()
	}
	c.sendReport()
	_ = c.connection.Close()
}

func (c *Client) sendReport() {
	c.mutex.Lock()
	report, lastCommand := c.nextReport, c.lastCommand
	c.nextReport, c.sentCalls = reportMessage{Calls: c.sentCalls[:0]}, report.Calls
	c.mutex.Unlock()
	if lastCommand.Queue != nil {
		if err := lastCommand.Queue.FailureUpTo(lastCommand.Sequence); err != nil {
			c.Fail(err)
		}
	}
	if local, ok := errors.AsType[*localFailure](context.Cause(c.Context)); ok {
		report.Failure = local.toRankError()
	}
	if len(report.Calls) > 0 || report.Audit > 0 || report.Answer > 0 || report.Stalled || report.Failure != nil {
		c.connection.send(report)
	}
}

// checkProgress polls the queue, so that calls are confirmed even if nothing waits for them, and enforces the timeout.
func (c *Client) checkProgress() {
	c.mutex.Lock()
	lastCommand := c.lastCommand
	if min(c.matchedCount, c.auditedCount) >= c.callCount {
		c.lastProgress, c.lastCommand, lastCommand = time.Now(), Command{}, Command{}
	}
	stallTime := time.Since(c.lastProgress)
	c.nextReport.Stalled = stallTime > GetStallTimeout(c.timeout)
	c.mutex.Unlock()
	if stallTime > c.timeout {
		c.cancel(newRankError([]int{0}, "rank %d received no response from rank 0 within %v", c.rank, c.timeout))
	} else if lastCommand.Queue != nil {
		lastCommand.Queue.Poll()
	}
}
