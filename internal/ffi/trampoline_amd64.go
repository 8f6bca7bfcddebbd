//go:build linux || darwin || freebsd

package ffi

import "unsafe"

// contextTrampoline is the address of a C function that implements ThreadContext.Call. It takes a *contextCall.
var contextTrampoline = getContextTrampoline()

func getContextTrampoline() uintptr

// cgocall calls a C function with one argument, which stays in place unless that calls Go. The runtime keeps it for purego
// (go.dev/issue/67401), whose SyscallN would also copy 64 words three times.
//
//go:linkname cgocall runtime.cgocall
//go:noescape
func cgocall(function uintptr, argument unsafe.Pointer) int32

func (call *contextCall) run() uint32 {
	return uint32(cgocall(contextTrampoline, unsafe.Pointer(call)))
}
