package control

import (
	"context"
	"errors"
	"net"
	"slices"
	"time"
)

// coordinator matches the calls that the ranks report, and decides whether the job has failed. One goroutine owns all its state.
//
// A GPU still runs a collective after an earlier kernel has faulted, so other ranks may receive invalid data. By the time they do,
// the fault is recorded on the sending rank. So before a wait returns, an audit round asks every rank whether it has failed.
type coordinator struct {
	rootHello      helloMessage
	ranks          []rankState
	matcher        *matcher
	timeout        time.Duration
	events         chan event
	round          uint64
	pendingAnswers int // ranks that have not answered the current round
}

type rankState struct {
	connection                      *connection
	lastSent                        coordinatorMessage
	auditRequested, auditInProgress uint64 // call counts: the latest request, and the one that the current round covers
	auditCompleted                  uint64
	answeredRound                   uint64
}

// event holds a hello, a report, or neither if the connection was lost.
type event struct {
	connection *connection
	rank       int
	hello      *helloMessage
	report     *reportMessage
}

// serve returns once the job has closed or failed, and all ranks have been notified. All ranks must connect before joinContext is cancelled.
func (c *coordinator) serve(joinContext context.Context, listener net.Listener) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go c.runAcceptLoop(ctx, listener)
	failure := c.waitForRanks(joinContext)
	_ = listener.Close()
	for failure == nil && !c.matcher.isClosed {
		c.broadcastStatus()
		if e := <-c.events; e.hello == nil && c.ranks[e.rank].connection == e.connection {
			failure = c.handleReport(e)
		}
	}
	for _, state := range slices.Backward(c.ranks) { // rank 0 is last, since its process may then exit
		if state.connection != nil {
			state.connection.send(coordinatorMessage{Closed: failure == nil, Failure: failure})
		}
	}
	c.waitForDisconnects()
}

// waitForDisconnects lets the clients close first, since closing a connection with unread reports could lose the final message.
func (c *coordinator) waitForDisconnects() {
	deadline := time.After(time.Second)
	for slices.ContainsFunc(c.ranks, func(state rankState) bool { return state.connection != nil }) {
		select {
		case e := <-c.events:
			if e.hello == nil && e.report == nil && c.ranks[e.rank].connection == e.connection {
				c.ranks[e.rank].connection = nil
			}
		case <-deadline:
			return
		}
	}
}

// runAcceptLoop accepts connections until listener is closed. It retries any other error, such as EMFILE, with exponential backoff.
func (c *coordinator) runAcceptLoop(ctx context.Context, listener net.Listener) {
	const minRetryDelay, maxRetryDelay = time.Millisecond, 250 * time.Millisecond
	for retryDelay := minRetryDelay; ; {
		switch conn, err := listener.Accept(); {
		case err == nil:
			retryDelay = minRetryDelay
			go c.runReceiveLoop(ctx, newConnection(conn))
		case errors.Is(err, net.ErrClosed):
			return
		default:
			time.Sleep(retryDelay)
			retryDelay = min(2*retryDelay, maxRetryDelay)
		}
	}
}

func (c *coordinator) runReceiveLoop(ctx context.Context, conn *connection) {
	const handshakeTimeout = 30 * time.Second
	postEvent := func(e event) {
		select {
		case c.events <- e:
		case <-ctx.Done():
		}
	}
	cancelClose := context.AfterFunc(ctx, func() { _ = conn.Close() })
	var hello helloMessage
	if conn.SetReadDeadline(time.Now().Add(handshakeTimeout)) != nil || conn.decoder.Decode(&hello) != nil || conn.SetReadDeadline(time.Time{}) != nil {
		cancelClose()
		_ = conn.Close()
		return
	}
	postEvent(event{connection: conn, hello: &hello})
	for hello.Rank >= 0 && hello.Rank < len(c.ranks) {
		r := new(reportMessage)
		if conn.decoder.Decode(r) != nil {
			postEvent(event{connection: conn, rank: hello.Rank})
			return
		}
		postEvent(event{connection: conn, rank: hello.Rank, report: r})
	}
}

// waitForRanks waits for the hello of every rank, and then sends rank 0's payload to all.
func (c *coordinator) waitForRanks(joinContext context.Context) *Error {
	for range c.ranks {
		select {
		case <-joinContext.Done():
			return c.newMissingRanksError()
		case e := <-c.events:
			if e.report != nil && e.report.Stalled {
				return c.newMissingRanksError()
			} else if e.hello == nil {
				return c.handleReport(e)
			} else if failure := c.registerRank(e.connection, *e.hello); failure != nil {
				e.connection.send(coordinatorMessage{Failure: failure})
				return failure
			}
		}
	}
	for _, state := range c.ranks {
		state.connection.send(coordinatorMessage{Payload: c.rootHello.Payload})
	}
	return nil
}

func (c *coordinator) registerRank(conn *connection, hello helloMessage) *Error {
	switch rank := hello.Rank; {
	case hello.Size != len(c.ranks):
		return newRankError([]int{rank}, "Join: Config.Size is %[2]d on rank %[1]d, but %[3]d on rank 0", rank, hello.Size, len(c.ranks))
	case hello.Library != c.rootHello.Library:
		return newRankError([]int{rank}, "Join: rank %d uses %s, but rank 0 uses %s; open the same kind of device on all ranks", rank, hello.Library, c.rootHello.Library)
	case c.ranks[rank].connection != nil:
		return newRankError([]int{rank}, "Join: two processes have Config.Rank = %d", rank)
	}
	c.ranks[hello.Rank].connection = conn
	return nil
}

func (c *coordinator) filterRanks(predicate func(rankState) bool) (ranks []int) {
	for rank, state := range c.ranks {
		if predicate(state) {
			ranks = append(ranks, rank)
		}
	}
	return ranks
}

func (c *coordinator) newMissingRanksError() *Error {
	missing := c.filterRanks(func(state rankState) bool { return state.connection == nil })
	return newRankError(missing, "Join timed out (Config.Timeout = %v) or was cancelled: missing %s", c.timeout, formatRanks(missing))
}

func (c *coordinator) handleReport(e event) *Error {
	if e.report == nil {
		c.ranks[e.rank].connection = nil
		return newRankError([]int{e.rank}, "rank %d exited or lost its connection", e.rank)
	}
	if failure := c.matcher.addCalls(e.rank, expandCallRuns(e.report.Calls)); failure != nil { // a mismatch has priority, as the likely cause of any other failure
		return failure
	} else if e.report.Failure != nil {
		return e.report.Failure
	} else if e.report.Stalled {
		return c.newStallError(e.rank)
	}
	state := &c.ranks[e.rank]
	if state.auditRequested = max(state.auditRequested, e.report.Audit); e.report.Answer > state.answeredRound {
		state.answeredRound, c.pendingAnswers = e.report.Answer, c.pendingAnswers-1
	}
	if c.pendingAnswers == 0 {
		c.advanceAuditRound()
	}
	return nil
}

// advanceAuditRound completes the audits of the current round, and starts another round if any rank has requested more.
func (c *coordinator) advanceAuditRound() {
	for i := range c.ranks {
		state := &c.ranks[i]
		if state.auditCompleted, state.auditInProgress = state.auditInProgress, state.auditRequested; state.auditInProgress > state.auditCompleted {
			c.pendingAnswers = len(c.ranks)
		}
	}
	if c.pendingAnswers > 0 {
		c.round++
	}
}

// broadcastStatus sends each rank its status, if that has changed.
func (c *coordinator) broadcastStatus() {
	for rank := range c.ranks {
		state := &c.ranks[rank]
		if status := (coordinatorMessage{Matched: c.matcher.matchedCount[rank], Audited: state.auditCompleted, Ask: c.round}); status.Matched > state.lastSent.Matched ||
			status.Audited > state.lastSent.Audited || status.Ask > state.lastSent.Ask {
			state.connection.send(status)
			state.lastSent = status
		}
	}
}

func (c *coordinator) newStallError(rank int) *Error {
	if missing := c.matcher.findMissingRanks(rank); len(missing) > 0 {
		return newRankError(missing, "rank %d timed out after %v in %v: missing %s", rank, c.timeout, c.matcher.peekCall(rank), formatRanks(missing))
	} else if unresponsive := c.filterRanks(func(state rankState) bool { return state.answeredRound < c.round }); len(unresponsive) > 0 {
		return newRankError(unresponsive, "no response from %s within %v", formatRanks(unresponsive), c.timeout)
	}
	return newRankError(nil, "a call on rank %d timed out after %v, although no rank is missing", rank, c.timeout)
}
