package engine

import (
	"errors"
	"fmt"
	"go/token"
	"path"
	"sort"
	"strings"

	"github.com/lanes/lanes/internal/kernel/source"
	"github.com/lanes/lanes/internal/runtime/driver"
)

// callStack is the innermost return addresses of a goroutine, followed by at least one zero, without which
// runtime.CallersFrames omits the inlined calls of the last address. Each command captures one, and only an error symbolizes it.
type callStack [maxCapturedCalls + 1]uintptr

// maxCapturedCalls exceeds the depth of the calls within this module.
const maxCapturedCalls = 15

// Caller is a call of a public function of this module. It is zero if the call is unknown.
type Caller struct {
	source.Frame        // the first frame outside this module's implementation
	Callee       string // such as Queue.Launch or algo.Reduce
}

func (s callStack) findCaller() Caller {
	var callee string
	for pkg, frame := range source.Symbolize(s[:]) {
		switch {
		case pkg == "runtime":
		case source.IsUserCode(pkg):
			return Caller{frame, callee}
		case pkg == source.Module && strings.Contains(frame.Function, "."):
			callee = frame.Function
		default:
			callee = path.Base(pkg) + "." + frame.Function
		}
	}
	return Caller{}
}

// formatPrefix returns the caller's file and line, to precede message. It adds the callee if that is outside package
// lanes, whose errors name their own calls, and message does not start with its package.
func (s callStack) formatPrefix(message string) string {
	caller := s.findCaller()
	if caller.File == "" {
		return ""
	}
	prefix := fmt.Sprintf("%s:%d: ", caller.File, caller.Line)
	if pkg, _, _ := strings.Cut(caller.Callee, "."); !token.IsExported(pkg) && pkg != "lanes" && !strings.HasPrefix(message, pkg+".") {
		prefix += caller.Callee + ": "
	}
	return prefix
}

func (s callStack) addCaller(err error) error {
	return fmt.Errorf("%s%w", s.formatPrefix(err.Error()), err)
}

// AddCaller wraps err with the file and line of the current call into this module.
func AddCaller(err error) error {
	var stack callStack
	stack.capture()
	return stack.addCaller(err)
}

// isInKernel reports whether the goroutine is running a work-item of the go device. It is slow.
func isInKernel() bool {
	for pkg := range source.SymbolizeCallers() {
		if pkg == source.HostDriverPath {
			return true
		}
	}
	return false
}

// launchSite is the call stack of a queue's launches after those of the previous launchSite, up to sequence.
type launchSite struct {
	stack    callStack
	sequence uint64
}

// recordLaunchSite keeps the call stack of c until it has completed, since it may fault.
func (q *Queue) recordLaunchSite(c *command) {
	if last := len(q.launchSites) - 1; last >= 0 && q.launchSites[last].stack == c.stack {
		q.launchSites[last].sequence = c.sequence
	} else {
		q.launchSites = append(q.launchSites, launchSite{c.stack, c.sequence})
	}
}

// findLaunchSite returns the index of the first launchSite that is not before the command with this sequence number.
func (q *Queue) findLaunchSite(sequence uint64) int {
	return sort.Search(len(q.launchSites), func(i int) bool { return q.launchSites[i].sequence >= sequence })
}

// translateError returns the error that users see for the stream's failure at sequence. The caller holds the device's mutex.
func (q *Queue) translateError(sequence uint64, err error) error {
	if failure, isStep := errors.AsType[*driver.StepError](err); isStep {
		return q.translateStepError(sequence, failure)
	}
	fault, isFault := errors.AsType[*driver.Fault](err)
	switch {
	case !isFault:
		return err
	case sequence <= q.completedSequence && q.cause != nil: // markCompleted has translated it, and dropped its launchSite
		return q.cause
	}
	var caller Caller
	if i := q.findLaunchSite(sequence); i < len(q.launchSites) {
		caller = q.launchSites[i].stack.findCaller()
	}
	return q.device.newFault(fault, caller)
}
