package lanes

import (
	"fmt"
	"reflect"
	"runtime"
	"unsafe"

	"github.com/lanes/lanes/internal/kernel/args"
	"github.com/lanes/lanes/internal/kernel/intrinsics"
	"github.com/lanes/lanes/internal/runtime/engine"
	"github.com/lanes/lanes/internal/runtime/hostmem"
)

// Go compiles every method of Buffer[T], and each generic function that it calls, for each T in each package that uses it.
// So the generic functions of this file only pass the element's size to code that is not generic.

func sizeOf[T any]() int {
	var element T
	return int(unsafe.Sizeof(element))
}

// allocate returns a buffer of n elements of the type that element points to, and its host memory if it is pinned.
func allocate(q *Queue, element any, n int, kind engine.Kind) (handle, []byte) {
	elementType := reflect.TypeOf(element).Elem()
	if err := args.CheckPointerFree(elementType); err != nil {
		err = engine.AddCaller(err)
		q.Fail(err)
		return handle{engine.NewInvalidView(max(n, 0), err)}, nil
	}
	defer runtime.KeepAlive(q) // an unreachable Queue is closed
	view, host := q.core().Alloc(n, int(elementType.Size()), kind)
	return handle{view}, host
}

// Alloc returns a buffer of n zero elements. The buffer outlives q, and any queue of the device can use it.
// If the allocation fails, q fails with [ErrOutOfMemory], and so does any queue that uses the buffer.
func Alloc[T any](q *Queue, n int) Buffer[T] {
	h, _ := allocate(q, (*T)(nil), n, engine.Zeroed)
	return Buffer[T]{handle: h}
}

// Scratch returns a buffer of n uninitialized elements. The buffer outlives q, and any queue of the device can use it.
// If the allocation fails, q fails with [ErrOutOfMemory], and so does any queue that uses the buffer.
//
// If q fails before any write to the buffer is queued, reading the buffer is an error.
// On the check device, a kernel that reads an uninitialized element faults.
func Scratch[T any](q *Queue, n int) Buffer[T] {
	h, _ := allocate(q, (*T)(nil), n, engine.Uninitialized)
	return Buffer[T]{handle: h}
}

// From returns a buffer with a copy of src. The caller may reuse src on return.
func From[T any](q *Queue, src []T) Buffer[T] {
	b := Scratch[T](q, len(src))
	b.Write(q, src)
	return b
}

// Pinned allocates n zero elements of pinned (page-locked) host memory, and returns it as both a buffer and a slice.
// [Buffer.CopyFrom] between it and another buffer is the fastest transfer, and overlaps with the kernels of other queues.
//
// Access the slice only after waiting for the queues that use the buffer. The slice stays valid after [Buffer.Free].
// If the allocation fails, q fails with [ErrOutOfMemory] and the slice is nil.
func Pinned[T any](q *Queue, n int) (Buffer[T], []T) {
	h, host := allocate(q, (*T)(nil), n, engine.Pinned)
	if host == nil {
		return Buffer[T]{handle: h}, nil
	}
	return Buffer[T]{handle: h}, unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(host))), n)
}

// Write queues on q a copy of src into b. They must have the same length. The caller may reuse src on return.
// Up to 32 MiB is staged in pinned memory; for more, Write waits for the copy.
func (b Buffer[T]) Write(q *Queue, src []T) {
	writeView(q, b.handle[0], sizeOf[T](), unsafe.Pointer(unsafe.SliceData(src)), len(src))
}

func writeView(q *Queue, dst intrinsics.View, elementSize int, src unsafe.Pointer, srcLength int) {
	q.core().Write(dst, elementSize, unsafe.Slice((*byte)(src), srcLength*elementSize), srcLength)
	runtime.KeepAlive(q)
}

// CopyFrom queues on q a copy of src into b. They must have the same length, and must not overlap.
func (b Buffer[T]) CopyFrom(q *Queue, src Buffer[T]) {
	copyView(q, b.handle[0], src.handle[0], sizeOf[T]())
}

func copyView(q *Queue, dst, src intrinsics.View, elementSize int) {
	q.core().Copy(dst, src, elementSize)
	runtime.KeepAlive(q)
}

// Read waits for q, and returns a copy of b or the first error of q.
func (b Buffer[T]) Read(q *Queue) ([]T, error) {
	var dst []T
	err := allocateAndRead(q, b.handle[0], sizeOf[T](), func(length int) unsafe.Pointer {
		dst = make([]T, length)
		return unsafe.Pointer(unsafe.SliceData(dst))
	})
	if err != nil {
		return nil, err
	}
	return dst, nil
}

// allocateAndRead reads src into the memory that allocateResult returns, if the host has enough.
func allocateAndRead(q *Queue, src intrinsics.View, elementSize int, allocateResult func(length int) unsafe.Pointer) error {
	if err := engine.CheckView(src); err != nil { // its length may exceed the host's memory
		q.Fail(err)
		return q.Wait()
	}
	var dst unsafe.Pointer
	if err := hostmem.Guard(src.Len*elementSize, func() { dst = allocateResult(src.Len) }); err != nil {
		q.Fail(engine.AddCaller(fmt.Errorf("Buffer.Read: allocating a result of length %d: %w", src.Len, err)))
		return q.Wait()
	}
	return readView(q, src, elementSize, dst, src.Len)
}

// ReadInto waits for q, and copies b into dst, which must have the same length. It returns the first error of q.
func (b Buffer[T]) ReadInto(q *Queue, dst []T) error {
	return readView(q, b.handle[0], sizeOf[T](), unsafe.Pointer(unsafe.SliceData(dst)), len(dst))
}

func readView(q *Queue, src intrinsics.View, elementSize int, dst unsafe.Pointer, dstLength int) error {
	defer runtime.KeepAlive(q)
	return q.core().Read(src, elementSize, unsafe.Slice((*byte)(dst), dstLength*elementSize), dstLength)
}

// Free returns the memory of b to the device's pool, once the commands already queued on b have completed.
// A later use of b or its slices is an error, and a second Free does nothing. An unreachable buffer is freed too,
// but only after a garbage collection.
//
// Free on the result of [Buffer.Slice] frees nothing. It fails the queue that allocated the buffer,
// or panics if that queue is closed.
func (b Buffer[T]) Free() { engine.Free(b.handle[0]) }
