package driver

import (
	"context"
	"sync"

	"github.com/lanes/lanes/internal/compiler/backend/abi"
)

// Programs is the programs that are loaded on a device. It assigns each a range of check numbers, so that a
// Report identifies both a program and its check. The zero value is empty, and it is safe for concurrent use.
type Programs[P any] struct {
	mutex  sync.Mutex
	byID   map[uint64]loadedProgram[P]
	nextID uint64
}

type loadedProgram[P any] struct {
	program  P
	artifact *abi.Artifact
}

// Add registers program, and returns the number of its first check.
func (s *Programs[P]) Add(program P, artifact *abi.Artifact) (firstCheck uint64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.byID == nil {
		s.byID = map[uint64]loadedProgram[P]{}
	}
	s.byID[s.nextID] = loadedProgram[P]{program, artifact}
	s.nextID++
	return (s.nextID - 1) << 32
}

// Remove deletes the program for which Add returned firstCheck.
func (s *Programs[P]) Remove(firstCheck uint64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.byID, firstCheck>>32)
}

// List returns the programs, in no particular order.
func (s *Programs[P]) List() (programs []P) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, loaded := range s.byID {
		programs = append(programs, loaded.program)
	}
	return programs
}

// DecodeFailure is DecodeFault, except that it returns the cause of ctx for a report of a cancellation.
func (s *Programs[P]) DecodeFailure(ctx context.Context, report *abi.Report) error {
	if uint32(report.Check) == abi.CancelledCheck {
		return context.Cause(ctx)
	}
	return s.DecodeFault(report)
}

// DecodeFault returns the fault in a report from one of the programs.
func (s *Programs[P]) DecodeFault(report *abi.Report) *Fault {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return DecodeFault(s.byID[report.Check>>32].artifact, report)
}
