// Package escape hides pointers from Go's escape analysis, so that a caller's values can stay on its stack.
package escape

import "unsafe"

// Hide returns p, and does not make *p escape. The result may point into a stack, so it must not be stored on the heap.
func Hide[T any](p *T) *T {
	address := uintptr(unsafe.Pointer(p))
	return *(**T)(unsafe.Pointer(&address))
}

// sink makes what is assigned to it escape. Its flag is never set.
var sink struct {
	isEnabled bool
	pointer   unsafe.Pointer
}

// HideBox returns value, and does not make the target of its data word escape. The result must not be stored on the heap.
// The targets of the pointers within that box do escape, so a copy of the box may be stored anywhere.
func HideBox(value any) any {
	words := (*[2]*unsafe.Pointer)(unsafe.Pointer(&value))
	if sink.isEnabled {
		sink.pointer = *words[1]
	}
	return *Hide(&value)
}
