// Package args packs a kernel value into an argument block: its bytes in Go's layout,
// followed by the dynamic values of its interface fields, recursively.
package args

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"github.com/lanes/lanes/internal/escape"
	"github.com/lanes/lanes/internal/kernel/intrinsics"
)

// MaxSize is the largest argument block. CUDA takes 4096 bytes, of which the launch needs a few.
const MaxSize = 4000

// Layout is the argument layout of all kernel values with the same dynamic types, and operator functions, in their interface fields.
// Pack interns layouts, so a *Layout can be a cache key.
type Layout struct {
	Parts   []Part // the kernel value, then the dynamic value of each interface
	Buffers []Buffer
	Size    int

	id, parentID uint64         // a pointer to the parent would keep a discarded trie alive
	key          unsafe.Pointer // in the parent's next

	slots []slot   // the interfaces found so far, in the order in which they become Parts
	next  sync.Map // to a *Layout, from the type word of the next interface, or the entry address if endsInFunction
	err   error

	endsInPointer, endsInFunction bool // the last part needs bindReference
	hasPointerPart                bool
}

// Part is the kernel value, or the dynamic value of one interface.
type Part struct {
	Type            reflect.Type // nil for a nil interface
	Offset          int
	InterfaceOffset int     // the offset of the interface; -1 for the value itself
	Entry           uintptr // the address of the function of op.NewFunc or op.NewBinary, or 0

	size int
}

// Buffer is the location of an intrinsics.View in the argument block.
type Buffer struct {
	Name             string // the field path
	Offset, ElemSize int
}

// slot is an interface field.
type slot struct {
	part, offset int // offset is within the part
	typ          reflect.Type
	path         string
}

// PackedArguments is the argument block of a kernel value. It can be reused.
type PackedArguments struct {
	Layout *Layout
	Bytes  []byte
	Views  []intrinsics.View // one for each of Layout.Buffers
}

type interfaceHeader struct{ typ, data unsafe.Pointer }

// getHeader returns the words of value. Its data word may point into a stack, so it must not be stored on the heap.
func getHeader(value any) interfaceHeader {
	hidden := escape.HideBox(value)
	return *(*interfaceHeader)(unsafe.Pointer(&hidden))
}

// Pack fills b from value, or empties b if it fails. It does not allocate once the layout of value is cached, and value's box does not escape.
func (b *PackedArguments) Pack(value any) (err error) {
	b.Reset()
	layout, header := root.Load(), getHeader(value)
	for {
		next := layout.findChild(header.typ)
		if next == nil {
			next = layout.addChild(header.typ, layout.extend(layout.getDynamicType(header.typ)))
		}
		if layout, err = next, next.err; err == nil && (layout.endsInPointer || layout.endsInFunction) {
			layout, err = layout.bindReference(header.data)
		}
		if err != nil {
			b.Reset()
			return err
		}
		b.appendPart(layout, header.data)
		if len(layout.Parts) == len(layout.slots) {
			b.Layout = layout
			runtime.KeepAlive(value)
			return nil
		}
		// The collector does not scan Bytes, but this pointer's target is on the heap, and value keeps it alive.
		header = *(*interfaceHeader)(unsafe.Pointer(&b.Bytes[layout.getNextInterfaceOffset()]))
	}
}

// appendPart appends the bytes and the views of the last part of layout, whose value is at data.
func (b *PackedArguments) appendPart(layout *Layout, data unsafe.Pointer) {
	part := &layout.Parts[len(layout.Parts)-1]
	if cap(b.Bytes) < layout.Size {
		b.Bytes = slices.Grow(b.Bytes, layout.Size-len(b.Bytes))
	}
	b.Bytes = b.Bytes[:layout.Size]
	copy(b.Bytes[part.Offset:], unsafe.Slice((*byte)(data), part.size))
	for i := len(b.Views); i < len(layout.Buffers); i++ {
		b.Views = append(b.Views, *(*intrinsics.View)(unsafe.Add(data, layout.Buffers[i].Offset-part.Offset)))
	}
}

// Reset empties b, and drops its references.
func (b *PackedArguments) Reset() {
	for i := range b.Views {
		b.Views[i].Memory = nil
	}
	b.Layout, b.Bytes, b.Views = nil, b.Bytes[:0], b.Views[:0]
}

// getNextInterfaceOffset returns the offset in the argument block of the first interface that has no Part. s is not the root.
func (s *Layout) getNextInterfaceOffset() int {
	slot := &s.slots[len(s.Parts)]
	return s.Parts[slot.part].Offset + slot.offset
}

// getDynamicType returns the type that typeWord represents in the next slot of s.
func (s *Layout) getDynamicType(typeWord unsafe.Pointer) reflect.Type {
	field := reflect.NewAt(s.slots[len(s.Parts)].typ, unsafe.Pointer(&interfaceHeader{typ: typeWord}))
	return reflect.TypeOf(field.Elem().Interface())
}

// extend returns a copy of s with the dynamic type t in its next slot.
func (s *Layout) extend(t reflect.Type) *Layout {
	slot := s.slots[len(s.Parts)]
	stored := getStoredType(t)
	part := Part{Type: t, Offset: s.Size, InterfaceOffset: -1, size: int(stored.Size())}
	if slot.part >= 0 {
		part.InterfaceOffset = s.getNextInterfaceOffset()
	} else if t != nil {
		slot.path = stored.String()
	}
	next := &Layout{
		Parts: append(slices.Clip(s.Parts), part), Buffers: slices.Clip(s.Buffers), slots: slices.Clip(s.slots),
		Size: s.Size + (part.size+7)&^7, endsInPointer: t != nil && t.Kind() == reflect.Pointer, endsInFunction: t != nil && isOperatorFunction(t),
	}
	next.hasPointerPart = s.hasPointerPart || next.endsInPointer
	if next.Size > MaxSize {
		next.err = NewSizeError(slot.path, next.Size)
	} else {
		next.err = next.scanFields(stored, 0, slot.path)
	}
	return next
}

var handleType = reflect.TypeFor[intrinsics.BufferHandle]()

// isBuffer reports whether t is a lanes.Buffer.
func isBuffer(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 2 && t.Field(1).Type == handleType
}

// getElementType returns the T of a lanes.Buffer, from its field _ [0]*T.
func getElementType(buffer reflect.Type) reflect.Type { return buffer.Field(0).Type.Elem().Elem() }

// scanFields records the buffers and interfaces in a value of type t at this offset of the last part.
func (s *Layout) scanFields(t reflect.Type, offset int, path string) error {
	last := len(s.Parts) - 1
	switch {
	case findUnsupportedPart(t) == nil:
	case t.Kind() == reflect.Interface:
		s.slots = append(s.slots, slot{last, offset, t, path})
	case t.Kind() == reflect.Array:
		for i := range t.Len() {
			if err := s.scanFields(t.Elem(), offset+i*int(t.Elem().Size()), fmt.Sprintf("%s[%d]", path, i)); err != nil {
				return err
			}
		}
	case isBuffer(t):
		element := getElementType(t)
		s.Buffers = append(s.Buffers, Buffer{path, s.Parts[last].Offset + offset, int(element.Size())})
		return CheckPointerFree(element)
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			if err := s.scanFields(field.Type, offset+int(field.Offset), path+"."+field.Name); err != nil {
				return err
			}
		}
	default:
		return NewFieldTypeError(path, t.String(), t.Kind(), t.Kind() == reflect.Slice && findUnsupportedPart(t.Elem()) == nil)
	}
	return nil
}
