package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"runtime"
	"slices"
	"weak"

	"github.com/lanes/lanes/internal/runtime/driver"
)

// block is one allocation of the driver. It belongs to an Allocation, to a queue's pendingFrees, or to a free list.
type block struct {
	memory     *driver.Memory
	size       int
	isPinned   bool // users keep its bytes after Free, so it is never reused
	uses       []blockUse
	generation int // incremented each time that it is allocated
}

// blockVersion is a block during one generation, so that a late cleanup cannot free it for its next owner.
type blockVersion struct {
	block      *block
	generation int
}

type pool struct {
	allocated   map[*block]weak.Pointer[Allocation]
	freeLists   map[int][]*block // by size
	pooledBytes int
	lastRelease chan struct{} // closed when the last call of releaseInBackground is done
	isClosed    bool          // the device has closed, and has freed all blocks
}

func newPool() pool {
	return pool{allocated: map[*block]weak.Pointer[Allocation]{}, freeLists: map[int][]*block{}}
}

// roundToSizeClass rounds size up to one of eight classes in each power of two.
// Above an eighth of the device's memory, it only rounds to the allocation granularity.
func roundToSizeClass(size, memory int) int {
	const granularity = 256
	step := max(1<<bits.Len(uint(size))/16, granularity)
	if size > memory/8 {
		step = granularity
	}
	return max((size+step-1)/step, 1) * step
}

// allocateBlock reuses or allocates a block. When the driver is out of memory, it retries after each of recoverySteps.
func (q *Queue) allocateBlock(length, elemSize int, isPinned bool) (*block, error) {
	d := q.device
	switch {
	case length < 0:
		return nil, errors.New("the length must be non-negative")
	case length > d.Info.Memory/max(elemSize, 1):
		return nil, fmt.Errorf("%w: %d elements of %d bytes exceed the %d bytes of %s", driver.ErrOutOfMemory, length, elemSize, d.Info.Memory, d.Info.Name)
	}
	b := &block{size: roundToSizeClass(length*elemSize, d.Info.Memory), isPinned: isPinned}
	allocate := d.backend.Alloc
	if isPinned {
		allocate = d.backend.Pin
	}
	recoverySteps := []func(){func() {}, d.collectGarbage, func() { d.closeUnreachableDevices(q.ctx) }, func() { d.waitPendingFrees(q.ctx) }}
	for {
		reused, err := q.reuseBlock(b)
		if reused != nil || err != nil {
			return reused, err
		}
		b.memory, err = allocate(b.size)
		if err == nil {
			return b, nil
		}
		if !errors.Is(err, driver.ErrOutOfMemory) || len(recoverySteps) == 0 {
			return nil, fmt.Errorf("allocating %d bytes on %s: %w", length*elemSize, d.Info.Name, err)
		}
		recoverySteps[0]()
		recoverySteps = recoverySteps[1:]
		d.drainPool(q.ctx)
	}
}

// reuseBlock returns a block of the requested size from the free list, or one that is freed and is used only by earlier
// commands of q (stream-ordered reuse). It returns nil if there is none.
func (q *Queue) reuseBlock(request *block) (*block, error) {
	d := q.device
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if q.isClosed {
		return nil, errQueueClosed
	}
	if request.isPinned {
		return nil, nil
	}
	for i, b := range slices.Backward(q.pendingFrees) {
		if b.size == request.size && !b.isPinned && !slices.ContainsFunc(b.uses, func(u blockUse) bool { return u.queue != q }) {
			q.pendingFrees = slices.Delete(q.pendingFrees, i, i+1)
			return b, nil
		}
	}
	if list := d.pool.freeLists[request.size]; len(list) > 0 {
		b := list[len(list)-1]
		d.pool.freeLists[b.size], d.pool.pooledBytes = slices.Delete(list, len(list)-1, len(list)), d.pool.pooledBytes-b.size
		return b, nil
	}
	if d.pool.pooledBytes > d.Info.Memory/8 { // the pooled sizes no longer match the requests, and other processes may need the memory
		d.freePooledBlocks()
	}
	return nil, nil
}

func (d *Device) markAllocated(b *block, owner weak.Pointer[Allocation]) (generation int) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.pool.isClosed { // the device closed while the driver was allocating
		d.backend.Free(b.memory)
		return 0
	}
	b.generation++
	d.pool.allocated[b] = owner
	return b.generation
}

// releaseLeakedBlock releases the block of a buffer that became unreachable without Free.
func (d *Device) releaseLeakedBlock(v blockVersion) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if v.block.generation == v.generation {
		d.releaseBlock(v.block)
	}
}

func (d *Device) releaseBlock(b *block) {
	if _, isAllocated := d.pool.allocated[b]; isAllocated {
		delete(d.pool.allocated, b)
		d.recycleBlock(b)
	}
}

// recycleBlock moves a freed block to the pendingFrees of a queue that still uses it, or else to a free list or the driver.
func (d *Device) recycleBlock(b *block) {
	switch {
	case len(b.uses) > 0:
		b.uses[0].queue.pendingFrees = append(b.uses[0].queue.pendingFrees, b)
	case b.isPinned:
		d.freeInBackground(b)
	default:
		d.pool.freeLists[b.size], d.pool.pooledBytes = append(d.pool.freeLists[b.size], b), d.pool.pooledBytes+b.size
	}
}

func (q *Queue) releasePendingFrees() {
	blocks := q.pendingFrees
	q.pendingFrees = nil
	for _, b := range blocks {
		q.device.recycleBlock(b)
	}
}

func (d *Device) freeInBackground(blocks ...*block) {
	d.releaseInBackground(func() {
		for _, b := range blocks {
			d.backend.Free(b.memory)
		}
	})
}

// releaseInBackground calls release after all earlier ones, on another goroutine, since the driver may wait for running kernels.
func (d *Device) releaseInBackground(release func()) {
	earlier, done := d.pool.lastRelease, make(chan struct{})
	d.pool.lastRelease = done
	go func() {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		release()
	}()
}

func (d *Device) freePooledBlocks() {
	d.freeInBackground(slices.Concat(slices.Collect(maps.Values(d.pool.freeLists))...)...)
	clear(d.pool.freeLists)
	d.pool.pooledBytes = 0
}

// drainPool frees the pooled blocks, and waits for all background frees.
func (d *Device) drainPool(ctx context.Context) {
	d.mutex.Lock()
	d.freePooledBlocks()
	done := d.pool.lastRelease
	d.mutex.Unlock()
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// collectGarbage releases the blocks of completed commands and of unreachable buffers, without waiting for their cleanups.
func (d *Device) collectGarbage() {
	for _, q := range d.listQueues() {
		q.Poll()
	}
	runtime.GC()
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for g, isUnreachable := range d.graphs {
		if isUnreachable() {
			g.closeLocked()
		}
	}
	for b, owner := range d.pool.allocated {
		if owner.Value() == nil {
			d.releaseBlock(b)
		}
	}
}

// waitPendingFrees waits for the commands that still use freed blocks.
func (d *Device) waitPendingFrees(ctx context.Context) {
	var uses []blockUse
	d.mutex.Lock()
	for _, u := range d.segmentUses {
		if u.segment.graph.isClosed {
			uses = append(uses, blockUse{commandID: u.commandID})
		}
	}
	for q := range d.queues {
		for _, b := range q.pendingFrees {
			uses = append(uses, b.uses...)
		}
	}
	d.mutex.Unlock()
	for _, use := range uses {
		_ = use.queue.waitCompleted(ctx, use.sequence) // after a cancellation, the allocation fails by itself
	}
}

// Usage returns the bytes of the allocated blocks and pending frees, and the bytes in the free lists.
func (d *Device) Usage() (inUse, pooled int) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for b := range d.pool.allocated {
		inUse += b.size
	}
	for q := range d.queues {
		for _, b := range q.pendingFrees {
			inUse += b.size
		}
	}
	return inUse, d.pool.pooledBytes
}

func (d *Device) freeAll() {
	d.mutex.Lock()
	for b := range d.pool.allocated {
		d.releaseBlock(b)
	}
	d.pool.isClosed = true
	slabs := d.staging.slabs
	d.staging = staging{}
	d.mutex.Unlock()
	for _, slab := range slabs {
		d.backend.Free(slab)
	}
	d.drainPool(context.Background())
}
