package cache

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/lanes/lanes/internal/compiler/assumption"
	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/compiler/executable"
	"github.com/lanes/lanes/internal/runtime/driver"
)

// Program is a kernel that is compiled for one Key, and loaded.
type Program struct {
	*abi.Metadata
	Loaded driver.Program

	key      Key
	lastUse  atomic.Uint64 // the value of Cache.lookupCount
	useCount atomic.Int64  // prevents eviction. It is negative once the program is evicted

	// Cache.mutex guards these two.
	isLoaded bool
	// hasFailedVariant is set once a key with this generalization has failed to build. The program is then no fallback,
	// so that a launch reports that error, and does not repeat the build in the background.
	hasFailedVariant bool

	built     chan struct{} // closed when the build has ended. Until then, or until isLoaded, it owns Metadata, Loaded and the rest
	err       error
	buildTime time.Duration
	variables []executable.Variable // for each of Guards

	baselineBuffers atomic.Pointer[[]abi.Buffer] // set if Acquire has returned the program in place of its baseline
	profile         profile
}

// GetBufferAccesses returns how the kernel accesses its buffers in the baseline tier. Ordering and poisoning follow that in every tier,
// even where assumptions have made an access dead code.
func (p *Program) GetBufferAccesses() []abi.Buffer {
	if buffers := p.baselineBuffers.Load(); buffers != nil {
		return *buffers
	}
	return p.Buffers
}

// Retain begins another use of p, of which the caller has one.
func (p *Program) Retain() { p.useCount.Add(1) }

// Release ends one use that Cache.Acquire began. p may be nil.
func (p *Program) Release() {
	if p != nil {
		p.useCount.Add(-1)
	}
}

func (p *Program) setMetadata(metadata abi.Metadata) {
	p.Metadata = &metadata // a copy, so that the IR and the code can be collected
	for _, guard := range metadata.Guards {
		p.variables = append(p.variables, guard.Variable.Find())
	}
}

// CheckGuards returns an error if a package-level variable that p has as a constant has changed.
func (p *Program) CheckGuards() error {
	for i, variable := range p.variables {
		if variable.IsModified() {
			return errors.New(p.Guards[i].Message)
		}
	}
	return nil
}

// CompleteArguments appends to the argument block of a launch the values that the host computes for p.
func (p *Program) CompleteArguments(arguments []byte, extent *[3]int) []byte {
	if len(p.Divisors.Outputs) == 0 {
		return arguments
	}
	return assumption.AppendReciprocals(arguments, &p.Divisors, *extent)
}
