package args

import (
	"reflect"
	"sync"

	"github.com/lanes/lanes/internal/escape"
	"github.com/lanes/lanes/internal/kernel/intrinsics"
)

// VisitBuffers calls visit for each buffer that is reachable from value, also through the pointers, slices
// and maps that Pack rejects. It is a depth-first search by reflection, and is slow. value's box does not escape.
func VisitBuffers(value any, visit func(view intrinsics.View, elemSize int)) {
	search := bufferSearch{visit, map[reference]bool{}}
	search.visitValue(reflect.ValueOf(escape.HideBox(value)), true)
}

type bufferSearch struct {
	visit   func(view intrinsics.View, elemSize int)
	visited map[reference]bool
}

// reference identifies the target of a pointer, slice or map.
type reference struct {
	typ     reflect.Type
	address uintptr // not a pointer, since the kernel value may be on a stack
	length  int
}

// visitValue does not dereference the fields of a struct that has a lock, such as a Queue or a context.
// Another goroutine may be writing to them, and a concurrent map iteration is fatal.
func (s bufferSearch) visitValue(v reflect.Value, mayDereference bool) {
	if !v.IsValid() || CheckPointerFree(v.Type()) == nil {
		return
	}
	switch t := v.Type(); {
	case isBuffer(t):
		view := v.Field(1).Index(0)
		s.visit(intrinsics.View{
			Memory: view.FieldByName("Memory").UnsafePointer(), Len: int(view.FieldByName("Len").Int()), Offset: int(view.FieldByName("Offset").Int()),
		}, int(getElementType(t).Size()))
	case t.Kind() == reflect.Struct:
		mayDereference = mayDereference && !hasLock(t)
		for i := range v.NumField() {
			s.visitValue(v.Field(i), mayDereference)
		}
	case t.Kind() == reflect.Array, mayDereference && t.Kind() == reflect.Slice && CheckPointerFree(t.Elem()) != nil && s.markVisited(v, v.Len()):
		for i := range v.Len() {
			s.visitValue(v.Index(i), mayDereference)
		}
	case !mayDereference:
	case t.Kind() == reflect.Interface, t.Kind() == reflect.Pointer && s.markVisited(v, 0):
		s.visitValue(v.Elem(), true)
	case t.Kind() == reflect.Map && s.markVisited(v, 0):
		for entry := v.MapRange(); entry.Next(); {
			s.visitValue(entry.Key(), true)
			s.visitValue(entry.Value(), true)
		}
	}
}

// markVisited reports whether this is the first visit to the target of v.
func (s bufferSearch) markVisited(v reflect.Value, length int) bool {
	target := reference{v.Type(), uintptr(v.UnsafePointer()), length}
	isFirst := !s.visited[target]
	s.visited[target] = true
	return isFirst
}

func hasLock(structType reflect.Type) bool {
	locker := reflect.TypeFor[sync.Locker]()
	for field := range structType.Fields() {
		if field.Type.Implements(locker) || reflect.PointerTo(field.Type).Implements(locker) {
			return true
		}
	}
	return false
}
