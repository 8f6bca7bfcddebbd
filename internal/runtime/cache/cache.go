// Package cache compiles kernels on demand, loads them on a device, and evicts the least recently used.
// It keeps compiled kernels on disk for later processes. It is the only part of the runtime that calls the compiler.
package cache

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lanes/lanes/internal/compiler/target"
	"github.com/lanes/lanes/internal/kernel/args"
	"github.com/lanes/lanes/internal/runtime/cache/disk"
	"github.com/lanes/lanes/internal/runtime/driver"
)

// Key identifies a program on one device.
type Key struct {
	Layout *args.Layout
	target.Specialization
	VendorSource string // if set, the argument of compiler.GenerateVendorCall
}

// Cache holds the programs of one device. It is safe for concurrent use.
type Cache struct {
	device     driver.Device
	deviceName string
	target     target.Target
	onEvict    func([]driver.Program)
	store      *disk.Store // nil without a disk cache

	options            tierOptions
	hotTime            time.Duration
	candidateLoadMutex sync.Mutex
	compilerSlots      chan struct{} // a semaphore for the builds of optimized tiers

	recent      recentPrograms
	lookupCount atomic.Uint64

	mutex     sync.Mutex
	programs  map[Key]*Program
	taskCount int         // the running calls of runInBackground
	isClosed  atomic.Bool // written only under mutex
}

// New returns an empty cache for device, which Close closes. It calls onEvict with the programs that it has dropped, for the caller to unload.
// It fails if LANES_TIER or LANES_EAGER is invalid.
func New(device driver.Device, info *driver.Info, onEvict func([]driver.Program)) (*Cache, error) {
	options, err := readTierOptions()
	if err != nil {
		return nil, err
	}
	c := &Cache{device: device, deviceName: info.Name, target: device.GetTarget(), onEvict: onEvict, programs: map[Key]*Program{}}
	c.target.Limits = info.GetLimits()
	if c.store, err = selectDiskStore(&c.target); err != nil {
		return nil, err
	}
	c.options, c.hotTime, c.compilerSlots = options, hotTimeOnGPU, make(chan struct{}, max(runtime.GOMAXPROCS(0)/2, 1))
	if info.Host {
		c.hotTime = hotTimeOnHost
	}
	return c, nil
}

// GetTarget returns what the cache compiles for. The caller must not modify it.
func (c *Cache) GetTarget() *target.Target { return &c.target }

// generalize returns the key of the variant that can replace k's for any alignment, aliasing and lengths of the buffers.
func (k Key) generalize() Key {
	k.Aligned, k.Disjoint, k.IndicesFitInt32 = false, false, false
	return k
}

// Precompile builds the program for key and, concurrently, its generalization, so that no later Acquire of a key
// with the same generalization waits for the compiler. It also specializes the kernel to the launch. It returns the error of key alone.
func (c *Cache) Precompile(key Key, arguments []byte, extent [3]int) error {
	general, _ := c.startLookUp(key.generalize())
	p, err := c.lookUp(key)
	if p.Release(); err == nil {
		if p, err = c.Acquire(context.Background(), &key, arguments, &extent); err == nil {
			c.specialize(p, arguments, extent)
		}
		p.Release()
	}
	<-general.built
	general.Release()
	return err
}

// Acquire returns the program for a launch of extent work-items with this argument block. The caller must release it.
// While key is being built, that is its generalization if it is loaded. Otherwise Acquire waits, until ctx is cancelled.
// With an error, the program is nil if the kernel has not compiled, and otherwise has only its Metadata.
func (c *Cache) Acquire(ctx context.Context, key *Key, arguments []byte, extent *[3]int) (*Program, error) {
	p := c.acquireRecent(key)
	if p == nil {
		var err error
		if p, err = c.waitForProgram(ctx, *key, true); err != nil || p.key != *key {
			return p, err
		}
		c.recent.getSlot(key).Store(p)
	}
	if !c.needsEagerProgram(p, countItems(extent)) {
		return p, nil
	}
	return c.acquireEagerProgram(ctx, p, arguments, *extent)
}

// acquireEagerProgram waits for the optimized program for a launch of p. It takes over the caller's use of p.
func (c *Cache) acquireEagerProgram(ctx context.Context, p *Program, arguments []byte, extent [3]int) (*Program, error) {
	defer p.Release()
	optimized, err := c.waitForProgram(ctx, c.computeEagerKey(p, arguments, extent), false)
	if optimized != nil {
		optimized.baselineBuffers.Store(&p.Buffers)
	}
	return optimized, err
}

// lookUp returns the program for exactly key, and waits for its build. Its results are as those of Acquire.
func (c *Cache) lookUp(key Key) (*Program, error) {
	return c.waitForProgram(context.Background(), key, false)
}

func (c *Cache) waitForProgram(ctx context.Context, key Key, mayGeneralize bool) (*Program, error) {
	p, isLoaded := c.startLookUp(key)
	if !isLoaded && mayGeneralize {
		if general := c.acquireFallback(key); general != nil {
			p.Release()
			p, isLoaded = general, true
		}
	}
	if !isLoaded {
		select {
		case <-p.built:
		case <-ctx.Done():
			p.Release()
			return nil, context.Cause(ctx)
		}
	}
	err := cmp.Or(p.CheckGuards(), p.err)
	if err != nil {
		err = fmt.Errorf("compiling %v: %w", key.Layout.Parts[0].Type, err)
	}
	if p.Metadata == nil {
		return nil, err
	}
	return p, err
}

// startLookUp begins a use of the program for key. If the program is new, it starts its build in the background.
func (c *Cache) startLookUp(key Key) (p *Program, isLoaded bool) {
	c.mutex.Lock()
	p, exists := c.programs[key]
	if !exists {
		p = &Program{key: key, built: make(chan struct{})}
		p.useCount.Add(1) // for the build
		c.programs[key] = p
	}
	c.beginUse(p)
	isLoaded = p.isLoaded
	c.mutex.Unlock()
	if !exists {
		c.startBuild(p)
	}
	return p, isLoaded
}

// beginUse makes p the most recently used program, and prevents its eviction. It returns false if p has been evicted,
// which a program that the caller has found in c.programs, with c.mutex still held, has not.
func (c *Cache) beginUse(p *Program) bool {
	if lastUse := p.lastUse.Load(); lastUse == 0 || lastUse != c.lookupCount.Load() {
		p.lastUse.Store(c.lookupCount.Add(1))
	}
	return p.useCount.Add(1) > 0
}

// acquireFallback returns the loaded generalization of key, or nil.
func (c *Cache) acquireFallback(key Key) *Program {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	general := c.programs[key.generalize()]
	if general == nil || !general.isLoaded || general.hasFailedVariant {
		return nil
	}
	c.beginUse(general)
	return general
}

func (c *Cache) startBuild(p *Program) {
	if !c.runInBackground(func() { c.finishBuild(p, c.build(p)) }) {
		c.finishBuild(p, errDeviceClosed)
	}
}

// finishBuild publishes the result of p's build. A failure is not cached, since a later lanes.Register may supply what was missing.
func (c *Cache) finishBuild(p *Program, err error) {
	c.mutex.Lock()
	if p.err, p.isLoaded = err, err == nil; err != nil {
		delete(c.programs, p.key)
		if general := c.programs[p.key.generalize()]; general != nil {
			general.hasFailedVariant = true
		}
	}
	c.mutex.Unlock()
	if err == nil {
		c.evict()
	}
	p.Release()
	close(p.built)
}
