package abi

import "fmt"

// Limits on the words that a fault's message can format.
const (
	MaxFaultArgs = 16
	// MaxShortFaultArgs is the limit for the fault path that most checks share. Only a kernel that exceeds it has code for more.
	MaxShortFaultArgs = 3
)

// FaultFormat is the message of a check.
type FaultFormat struct {
	Format   string // for fmt, with a verb for each argument; plain text if there are no arguments
	Negative string // if set, the format for the first argument alone when that is negative
	Unsigned bool   // the first argument is unsigned

	Operands []Operand // of Format, if they are not one integer for each argument
}

// Message formats the arguments of a failed check.
func (f *FaultFormat) Message(args []int64) string {
	if len(args) == 0 {
		return f.Format
	}
	if f.Operands != nil {
		return FormatOperands(f.Format, f.Operands, func() (word uint64) { word, args = uint64(args[0]), args[1:]; return word })
	}
	if f.Negative != "" && !f.Unsigned && args[0] < 0 {
		return fmt.Sprintf(f.Negative, args[0])
	}
	operands := make([]any, len(args))
	for i, arg := range args {
		operands[i] = arg
	}
	if f.Unsigned {
		operands[0] = uint64(args[0])
	}
	return fmt.Sprintf(f.Format, operands...)
}

// FaultSite is an entry of a kernel's fault table: one check in its code.
type FaultSite struct {
	FaultFormat
	ArgumentCount int
	Call          int // an index into Artifact.Calls
	Slot          int // which of a coarsened thread's work-items makes the check
}

// Call is a line outside library code that has a check, or a call that leads to one.
type Call struct {
	Function, File string // Function is qualified
	Line           int
	Caller         int // an index into Artifact.Calls; -1 in Run
}

// CancelledCheck is the Report.Check of a thread that has stopped because its queue's context is cancelled.
const CancelledCheck = 1<<32 - 1

// Report is what a faulting thread writes for the host. It is complete only once the kernel has finished.
type Report struct {
	Sequence uint64 // of the launch
	Check    uint64 // the low 32 bits index Artifact.Faults
	Extent   int64  // along X
	Item     [3]int64
	Details  [MaxFaultArgs]int64
}
