package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/lanes/lanes/internal/kernel/args"
	"github.com/lanes/lanes/internal/kernel/intrinsics"
	"github.com/lanes/lanes/internal/runtime/cache"
	"github.com/lanes/lanes/internal/runtime/driver"
)

// commandKind selects the operation of a command.
type commandKind uint8

// The kinds of command, each with its operands.
const (
	kindNoop           commandKind = iota // none: the command is empty or invalid, but is ordered like any other
	kindLaunch                            // launch, program
	kindPrintingLaunch                    // launch, program: waits for the kernel, and prints its log
	kindCopy                              // dst, src
	kindZeroFill                          // dst
	kindStagedUpload                      // dst, chunks
	kindUpload                            // dst, host: waits for the transfer
	kindDownload                          // host, src: waits for the transfer
	kindTimestamp                         // event
	kindExternal                          // source, external, dst, src
	kindReplay                            // segment, which has the accesses; timer, which may be nil
)

// command is one operation of a queue, as data: a kind, operands and buffer accesses. Queue.execute interprets it.
type command struct {
	kind       commandKind
	call       string // the public function that issued it, for errors
	isBlocking bool   // its submission may block, so it is never submitted on the caller's goroutine
	isReplayed bool   // it comes from a graph, which has kept its buffers even if they are freed
	err        error  // why it cannot run

	dst, src  driver.Span
	chunks    []driver.Span // staging memory with the bytes for dst
	host      *hostBuffer
	event     *Event
	source    ExternalSource
	external  ExternalCommand
	segment   *segment
	timer     cache.Timer
	launch    driver.Launch
	program   *cache.Program // if not nil, the command holds a reference to it
	arguments args.PackedArguments
	abandoned *abandonedLaunch

	accesses           []access
	crossDeviceOutputs []access // writes to buffers of other devices, which set err

	// Queue.issue sets the rest.

	stack             callStack         // of the call that issued it
	sequence          uint64            // in its queue
	time              uint64            // by Device.clock
	dependencies      []commandID       // the commands that must complete before it is submitted
	completedSequence uint64            // of its queue, when a command of kindReplay is submitted
	invalidStep       *driver.StepError // the first command of segment that cannot run
}

// commandID identifies a command that has been issued.
type commandID struct {
	queue    *Queue
	sequence uint64
}

var commandPool = sync.Pool{New: func() any { return new(command) }}

func newCommand(call string) *command {
	c := commandPool.Get().(*command)
	c.call = call
	return c
}

// describeOperand returns the prefix of an error about the buffer of c with this parameter name or field path.
func (c *command) describeOperand(name string) string {
	if layout := c.arguments.Layout; layout != nil {
		kernel := layout.Parts[0].Type.String()
		return fmt.Sprintf("%s of %s: field %s", c.call, kernel, strings.TrimPrefix(name, kernel+"."))
	}
	return c.call + ": " + name
}

// describeAccess returns the prefix of an error about a, an access of c: a subject and its verb.
func (c *command) describeAccess(a access) string {
	if a.from == a.to {
		return fmt.Sprintf("%s: a buffer of length %d is", c.describeOperand(a.name), a.allocation.length)
	}
	size := a.allocation.elemSize
	return fmt.Sprintf("%s: elements [%d:%d] of a buffer of length %d are", c.describeOperand(a.name), a.from/size, a.to/size, a.allocation.length)
}

// recycle returns c to the pool with the capacity of its slices, so that a launch allocates nothing.
func (c *command) recycle() {
	for i := range c.accesses { // for so few elements, cheaper than clear
		c.accesses[i].allocation = nil
	}
	for i := range c.launch.Buffers {
		c.launch.Buffers[i].Memory = nil
	}
	clear(c.dependencies)
	c.arguments.Reset()
	accesses, dependencies, buffers, bytes, views := c.accesses[:0], c.dependencies[:0], c.launch.Buffers[:0], c.arguments.Bytes, c.arguments.Views
	*c = command{} // cheaper than a literal with the slices, which is built on the stack and copied
	c.accesses, c.dependencies, c.launch.Buffers, c.arguments.Bytes, c.arguments.Views = accesses, dependencies, buffers, bytes, views
	commandPool.Put(c)
}

// addAccess records that c, a command on d, accesses v, and returns the memory of v. If v is not valid on d, it sets c.err.
// name is the parameter or the field path that holds v.
func (c *command) addAccess(d *Device, name string, v intrinsics.View, elemSize int, mode accessMode) driver.Span {
	if v.Memory == nil {
		return driver.Span{}
	}
	a, bytes := getAllocation(v), interval{v.Offset, v.Offset + v.Len*elemSize}
	if mode == 0 {
		bytes.to = bytes.from // the empty access still detects a use after Free
	}
	if a.err != nil || a.device != d {
		c.addInvalidAccess(d, access{a, bytes, mode, name}, v.Len, elemSize)
		return driver.Span{}
	}
	if bytes.from == bytes.to {
		mode = modeRead
	}
	added := appendElement(&c.accesses)
	added.allocation, added.interval, added.mode, added.name = a, bytes, mode, name
	if v.Len == 0 {
		return driver.Span{}
	}
	return driver.Span{Memory: a.memory, Offset: v.Offset, Size: v.Len * elemSize}
}

// addInvalidAccess is addAccess for a buffer of this length that has no memory on d.
func (c *command) addInvalidAccess(d *Device, invalid access, length, elemSize int) {
	a := invalid.allocation
	if a.err != nil {
		if c.err = cmp.Or(c.err, fmt.Errorf("%s: %w", c.describeOperand(invalid.name), a.err)); invalid.isWrite() {
			c.addAccess(d, invalid.name, a.parent, elemSize, modeWrite)
		}
		return
	}
	c.err = cmp.Or(c.err, fmt.Errorf("%s: a buffer of length %d was allocated on one Device (%s) and is used on another (%s)",
		c.describeOperand(invalid.name), length, a.device.Info.Name, d.Info.Name))
	if invalid.isWrite() && invalid.from < invalid.to {
		c.crossDeviceOutputs = append(c.crossDeviceOutputs, invalid)
	}
}

// needsFence reports whether c gets a fence of its own, so that a command of another queue that depends on c does not
// also wait for the commands after it. On a device with one queue, launches and external commands save that cost.
func (c *command) needsFence(queueCount int) bool {
	if queueCount > 1 {
		return len(c.accesses) > 0 || c.kind == kindReplay
	}
	return c.kind != kindNoop && c.kind != kindLaunch && c.kind != kindExternal && slices.ContainsFunc(c.accesses, access.isWrite)
}

// execute passes c, which is not of kindLaunch, to the stream. The caller is the queue's submitter, and does not hold the device's mutex.
func (q *Queue) execute(c *command) error {
	switch c.kind {
	case kindNoop:
		return nil
	case kindPrintingLaunch:
		return q.launchAndPrint(c)
	case kindCopy:
		return q.stream.Copy(c.sequence, c.dst, c.src)
	case kindZeroFill:
		return q.stream.Zero(c.sequence, c.dst)
	case kindStagedUpload:
		return q.uploadChunks(c)
	case kindUpload:
		return c.host.transfer(pipeline{queue: q, sequence: c.sequence, device: c.dst, isUpload: true})
	case kindDownload:
		return c.host.transfer(pipeline{queue: q, sequence: c.sequence, device: c.src})
	case kindTimestamp:
		return c.event.record(q.stream)
	case kindReplay:
		return q.executeReplay(c)
	case kindExternal:
		return c.external.Start(ExecutionContext{c.dst, c.src, commandID{q, c.sequence}})
	}
	panic(fmt.Sprintf("engine: unknown command kind %d", c.kind))
}
