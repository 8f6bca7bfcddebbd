package args

import (
	"reflect"
	"sync/atomic"
	"unsafe"
)

// Layouts are cached in a trie of dynamic types. Since interface fields can combine types without limit,
// the trie is discarded each time that it has gained maxLayoutCount nodes.
var (
	root         atomic.Pointer[Layout]
	layoutCount  atomic.Int64
	lastLayoutID atomic.Uint64

	// recentChildren is a direct-mapped cache of the trie's edges, which saves a launch the lookups in Layout.next.
	recentChildren [1 << recentChildBits]atomic.Pointer[Layout]
)

const (
	maxLayoutCount  = 1 << 14
	recentChildBits = 10
)

func init() { resetCache() }

func resetCache() {
	root.Store(&Layout{id: lastLayoutID.Add(1), slots: []slot{{part: -1, typ: reflect.TypeFor[any]()}}})
	for i := range recentChildren {
		recentChildren[i].Store(nil)
	}
}

// findChild returns the layout that is cached under key, or nil.
func (s *Layout) findChild(key unsafe.Pointer) *Layout {
	const goldenRatio = 0x9e3779b97f4a7c15 // Fibonacci hashing
	recent := &recentChildren[(s.id^uint64(uintptr(key)))*goldenRatio>>(64-recentChildBits)]
	if child := recent.Load(); child != nil && child.parentID == s.id && child.key == key {
		return child
	}
	cached, isFound := s.next.Load(key)
	if !isFound {
		return nil
	}
	recent.Store(cached.(*Layout))
	return cached.(*Layout)
}

// addChild caches child under key, and returns the layout that is then cached.
func (s *Layout) addChild(key unsafe.Pointer, child *Layout) *Layout {
	child.id, child.parentID, child.key = lastLayoutID.Add(1), s.id, key
	cached, _ := s.next.LoadOrStore(key, child)
	if layoutCount.Add(1)%maxLayoutCount == 0 {
		resetCache()
	}
	return cached.(*Layout)
}
