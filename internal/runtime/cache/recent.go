package cache

import (
	"sync/atomic"
	"unsafe"
)

const recentProgramBits = 9

// recentPrograms is a direct-mapped cache of loaded programs, in front of Cache.programs. A hit needs no mutex, and no hash of a whole Key.
type recentPrograms [1 << recentProgramBits]atomic.Pointer[Program]

// getSlot hashes the fields of key that most often differ between launches.
func (r *recentPrograms) getSlot(key *Key) *atomic.Pointer[Program] {
	const goldenRatio = 0x9e3779b97f4a7c15 // Fibonacci hashing
	hash := uint64(uintptr(unsafe.Pointer(key.Layout))) + uint64(key.Group[0]<<2+key.Dims)<<32
	if key.Aligned {
		hash++
	}
	if key.Disjoint {
		hash += 2
	}
	return &r[hash*goldenRatio>>(64-recentProgramBits)]
}

// acquireRecent begins a use of the program for key, if c.recent has it and its guards hold. Otherwise it returns nil.
func (c *Cache) acquireRecent(key *Key) *Program {
	p := c.recent.getSlot(key).Load()
	if p == nil || p.key != *key || len(p.variables) > 0 && p.CheckGuards() != nil || !c.beginUse(p) {
		return nil
	}
	return p
}
