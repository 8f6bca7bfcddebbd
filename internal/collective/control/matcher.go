package control

import (
	"fmt"
	"slices"
	"strings"
)

// matcher matches the ranks' calls in program order. A Send blocks until its Recv, as it may in NCCL and MPI.
type matcher struct {
	pending          [][]Call // by rank
	matchedCount     []uint64
	pendingRankCount int   // ranks that have a pending call
	worklist         []int // the ranks that have advanced to their next call during addCalls
	isClosed         bool
}

func newMatcher(size int) *matcher {
	return &matcher{pending: make([][]Call, size), matchedCount: make([]uint64, size)}
}

// addCalls appends calls to rank's pending calls, and then matches as many pending calls as possible.
func (m *matcher) addCalls(rank int, calls []Call) *Error {
	wasIdle := len(m.pending[rank]) == 0
	if m.pending[rank] = append(m.pending[rank], calls...); !wasIdle || len(calls) == 0 {
		return nil
	}
	m.pendingRankCount++
	for m.worklist = append(m.worklist[:0], rank); len(m.worklist) > 0; {
		next := m.worklist[len(m.worklist)-1]
		m.worklist = m.worklist[:len(m.worklist)-1]
		if err := m.matchNextCall(next); err != nil {
			return err
		}
	}
	if m.pendingRankCount == len(m.pending) {
		return m.newDeadlockError()
	}
	return nil
}

func (m *matcher) peekCall(rank int) *Call {
	if rank == NoRank || len(m.pending[rank]) == 0 {
		return nil
	}
	return &m.pending[rank][0]
}

func (m *matcher) popCall(rank int) {
	m.matchedCount[rank]++
	m.worklist = append(m.worklist, rank)
	if m.pending[rank] = m.pending[rank][1:]; len(m.pending[rank]) == 0 {
		m.pendingRankCount--
	}
}

// matchNextCall tries to match rank's first pending call.
func (m *matcher) matchNextCall(rank int) *Error {
	call := m.peekCall(rank)
	switch {
	case call == nil:
		return nil
	case call.Kind == SendRecv:
		return m.matchSendRecv(rank, *call)
	case m.pendingRankCount < len(m.pending):
		return nil
	}
	for other := range m.pending {
		if *m.peekCall(other) != *call {
			return nil
		}
	}
	m.isClosed = call.Kind == Close
	for other := range m.pending {
		m.popCall(other)
	}
	return nil
}

// matchSendRecv matches the send and the receive of a SendRecv separately, and sets the peer of each matched half to NoRank.
func (m *matcher) matchSendRecv(rank int, call Call) *Error {
	for _, pair := range [...][2]int{{rank, call.To}, {call.From, rank}} {
		send, receive := m.peekCall(pair[0]), m.peekCall(pair[1])
		if send == nil || receive == nil || send.Kind != SendRecv || receive.Kind != SendRecv || send.To != pair[1] || receive.From != pair[0] {
			continue
		} else if send.Type != receive.Type || send.Count != receive.Received {
			return m.newMismatchError(pair[:])
		}
		send.To, receive.From = NoRank, NoRank
	}
	for _, other := range slices.Compact(slices.Sorted(slices.Values([]int{rank, call.To, call.From}))) {
		if next := m.peekCall(other); next != nil && next.Kind == SendRecv && next.To == NoRank && next.From == NoRank {
			m.popCall(other)
		}
	}
	return nil
}

// newDeadlockError returns the error of a job in which every rank has a call that cannot be matched.
func (m *matcher) newDeadlockError() *Error {
	all := make([]int, len(m.pending))
	for rank := range all {
		all[rank] = rank
	}
	return m.newMismatchError(all)
}

// newMismatchError groups ranks by their next call. It reports those outside the largest group, or all of them if there is a tie.
func (m *matcher) newMismatchError(ranks []int) *Error {
	const maxListed = 8
	var groups [][]int
	index := map[Call]int{}
	for _, rank := range ranks {
		if _, known := index[*m.peekCall(rank)]; !known {
			index[*m.peekCall(rank)], groups = len(groups), append(groups, nil)
		}
		group := &groups[index[*m.peekCall(rank)]]
		*group = append(*group, rank)
	}
	slices.SortStableFunc(groups, func(a, b []int) int { return len(a) - len(b) })
	var clauses []string
	for _, group := range groups[:min(len(groups), maxListed)] {
		clauses = append(clauses, fmt.Sprintf("%s called %v (call %d)", formatRanks(group), m.peekCall(group[0]), m.matchedCount[group[0]]+1))
	}
	if last := len(groups) - 1; last > 0 && len(groups[last]) > len(groups[last-1]) {
		groups = groups[:last]
	}
	return newRankError(slices.Sorted(slices.Values(slices.Concat(groups...))), "mismatched calls: %s", strings.Join(clauses, ", but "))
}

// findMissingRanks returns the ranks that have no pending call, and on which rank's next call depends, directly or transitively.
func (m *matcher) findMissingRanks(rank int) (missing []int) {
	seen := map[int]bool{NoRank: true}
	for worklist := []int{rank}; len(worklist) > 0; worklist = worklist[1:] {
		switch other, call := worklist[0], m.peekCall(worklist[0]); {
		case seen[other]:
		case call != nil && call.Kind == SendRecv:
			worklist = append(worklist, call.To, call.From)
		case call != nil:
			return m.findIdleRanks()
		case other != rank:
			missing = append(missing, other)
		}
		seen[worklist[0]] = true
	}
	slices.Sort(missing)
	return missing
}

func (m *matcher) findIdleRanks() (ranks []int) {
	for rank := range m.pending {
		if m.peekCall(rank) == nil {
			ranks = append(ranks, rank)
		}
	}
	return ranks
}
