package ffi

import (
	"runtime"
	"sync"
	"unsafe"
)

// ThreadContext is a value of a library's thread-local state, such as a CUDA context.
type ThreadContext struct {
	// Get and Set are the C functions int get(void **current) and int set(void *current). They return 0 on success.
	Get, Set uintptr
	Handle   uintptr
	// IsDefault leaves Handle current on a thread that had no context, which saves later calls two calls of Set each.
	IsDefault bool
}

// handleSlots has heap addresses for the result of ThreadContext.Get, which saves each call an allocation.
var handleSlots = sync.Pool{New: func() any { return new(uintptr) }}

// Enter locks the goroutine to its OS thread, and makes c current there. It returns the handle that Leave must restore,
// even after a failure, and the status of Get or Set.
func (c *ThreadContext) Enter() (previous uintptr, status uint32) {
	runtime.LockOSThread()
	slot := handleSlots.Get().(*uintptr)
	status = uint32(Call(c.Get, uintptr(unsafe.Pointer(slot))))
	previous = *slot
	handleSlots.Put(slot)
	if status != 0 || previous == c.Handle {
		return c.Handle, status
	}
	if status = uint32(Call(c.Set, c.Handle)); status != 0 || previous == 0 && c.IsDefault {
		return c.Handle, status
	}
	return previous, 0
}

// Leave undoes Enter.
func (c *ThreadContext) Leave(previous uintptr) {
	if previous != c.Handle {
		Call(c.Set, previous) // it fails only if the context's owner has destroyed it
	}
	runtime.UnlockOSThread()
}

// contextCall is the operands of ThreadContext.Call.
type contextCall struct {
	arguments [11]uintptr
	function  uintptr
	context   *ThreadContext
}

// Call calls a function that returns a status between Enter and Leave, and returns the first status that is not 0.
// It takes no argument that is an address on a stack.
//
// On amd64 outside Windows, a trampoline makes all the C calls in one transition from Go, during which the goroutine cannot change threads.
func (c *ThreadContext) Call(address uintptr, args ...uintptr) uint32 {
	call := contextCall{function: address, context: c}
	if copy(call.arguments[:], args) < len(args) {
		return c.callInSteps(address, args)
	}
	return call.run()
}

func (c *ThreadContext) callInSteps(address uintptr, args []uintptr) uint32 {
	previous, status := c.Enter()
	if status == 0 {
		status = uint32(Call(address, args...))
	}
	c.Leave(previous)
	return status
}
