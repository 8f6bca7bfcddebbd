//go:build !amd64 || !(linux || darwin || freebsd)

package ffi

func (call *contextCall) run() uint32 {
	return call.context.callInSteps(call.function, call.arguments[:])
}
