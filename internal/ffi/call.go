// Package ffi loads C libraries and machine code, and calls them without cgo.
package ffi

import (
	"errors"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/lanes/lanes/internal/escape"
)

// LookUp returns the address of a library's function.
type LookUp func(name string) (uintptr, error)

// Function is an entry point of a library.
type Function struct {
	Name    string
	Address uintptr
	// Semaphore is held during a call. It limits the OS threads that can block in the library.
	Semaphore *Semaphore
}

// Library is the functions that a driver needs.
type Library struct {
	functions                 []*Function
	semaphore, eventSemaphore *Semaphore
}

// NewLibrary returns a Library with no functions.
func NewLibrary() *Library {
	return &Library{semaphore: newSemaphore(16), eventSemaphore: newSemaphore(4)}
}

// NewExtension returns a Library for the functions that only some versions of l have. It shares the semaphores of l.
func (l *Library) NewExtension() *Library {
	return &Library{semaphore: l.semaphore, eventSemaphore: l.eventSemaphore}
}

// Declare adds a function. Event functions have their own semaphore, since a running kernel may block the others.
func (l *Library) Declare(name string) *Function {
	f := &Function{Name: name, Semaphore: l.semaphore}
	if l.functions = append(l.functions, f); strings.Contains(name, "Event") {
		f.Semaphore = l.eventSemaphore
	}
	return f
}

// Bind finds each function, and names those that are missing.
func (l *Library) Bind(lookUp LookUp) (missing error) {
	for _, f := range l.functions {
		var err error
		f.Address, err = lookUp(f.Name)
		missing = errors.Join(missing, err)
	}
	return missing
}

// Call takes no argument that is an address on a stack.
func Call(address uintptr, args ...uintptr) uintptr {
	// SyscallN only copies its argument list, which escapes because of its go:uintptrescapes directive.
	r, _, _ := purego.SyscallN(address, *escape.Hide(&args)...)
	return r
}

// CopyString copies a library's own string, which ends in NUL.
func CopyString(address uintptr) string {
	start, length := *(**byte)(unsafe.Pointer(&address)), 0
	for start != nil && *(*byte)(unsafe.Add(unsafe.Pointer(start), length)) != 0 {
		length++
	}
	return strings.Clone(unsafe.String(start, length))
}
