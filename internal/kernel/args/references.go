package args

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/lanes/lanes/internal/kernel/source"
)

// This file has the two kinds of dynamic value that an interface holds directly in its data word:
// a pointer, whose Part has the variable that it points to, and the function of an operator, whose Part is empty.

// isOperatorFunction reports whether t is the dynamic type of a result of op.NewFunc or op.NewBinary.
func isOperatorFunction(t reflect.Type) bool {
	return t.Kind() == reflect.Func && t.PkgPath() == source.Module+"/op"
}

// getStoredType returns the type of the bytes that the argument block has for a dynamic value of type t, which may be nil.
func getStoredType(t reflect.Type) reflect.Type {
	switch {
	case t == nil || isOperatorFunction(t):
		return reflect.TypeFor[struct{}]()
	case t.Kind() == reflect.Pointer:
		return t.Elem()
	}
	return t
}

// bindReference returns the layout for data, the pointer or function in the last part of s.
func (s *Layout) bindReference(data unsafe.Pointer) (*Layout, error) {
	last := len(s.Parts) - 1
	switch {
	case data == nil && s.endsInFunction:
		return nil, fmt.Errorf("%s is an operator whose function is nil; pass a named function or a function literal to op.NewFunc or op.NewBinary", s.slots[last].path)
	case data == nil && last == 0:
		return nil, fmt.Errorf("the kernel is a nil %v; pass the address of a kernel value", s.Parts[last].Type)
	case data == nil:
		return nil, fmt.Errorf("%s holds a nil %v; store the address of a value in it", s.slots[last].path, s.Parts[last].Type)
	case !s.endsInFunction:
		return s, nil
	}
	entry := *(*unsafe.Pointer)(data) // the first word of a closure
	next := s.findChild(entry)
	if next == nil {
		bound := &Layout{Parts: slices.Clone(s.Parts), Buffers: s.Buffers, Size: s.Size, slots: s.slots, hasPointerPart: s.hasPointerPart}
		bound.Parts[last].Entry = uintptr(entry)
		next = s.addChild(entry, bound)
	}
	return next, nil
}

// Snapshot returns a copy of value, which b was just packed from, and of each variable that it refers to through a pointer.
// value's box does not escape.
func (b *PackedArguments) Snapshot(value any) any {
	kernel := reflect.NewAt(getStoredType(reflect.TypeOf(value)), getHeader(value).data).Elem()
	if !b.Layout.hasPointerPart {
		return kernel.Interface() // it copies an addressable value
	}
	copies := make([]reflect.Value, len(b.Layout.Parts))
	copies[0] = reflect.New(kernel.Type())
	copies[0].Elem().Set(kernel)
	for i, part := range b.Layout.Parts {
		if part.size == 0 || i == 0 {
			continue
		}
		stored, slot := getStoredType(part.Type), b.Layout.slots[i]
		field := (*interfaceHeader)(unsafe.Add(copies[slot.part].UnsafePointer(), slot.offset))
		copies[i] = reflect.New(stored)
		copies[i].Elem().Set(reflect.NewAt(stored, field.data).Elem())
		field.data = copies[i].UnsafePointer()
	}
	if b.Layout.Parts[0].Type.Kind() == reflect.Pointer {
		return copies[0].Interface()
	}
	return copies[0].Elem().Interface()
}
