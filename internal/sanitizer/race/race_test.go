package race_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanes/lanes/internal/sanitizer/race"
)

const groups, groupSize, warpSize, words = 3, 6, 2, 3

// oracle implements the definition: a full vector clock for each work-item, and a complete history.
type oracle struct {
	clocks   [groups * groupSize]vector
	released [words]vector
	history  [words][]stamp
}

type vector [groups * groupSize]int

type stamp struct {
	item, time int
	kind       race.Kind
}

func (v *vector) join(other vector) {
	for i := range v {
		v[i] = max(v[i], other[i])
	}
}

func (o *oracle) recordAccess(item, word int, kind race.Kind) bool {
	o.clocks[item][item]++
	isPlain := func(k race.Kind) bool { return k == race.Read || k == race.Write }
	isRead := func(k race.Kind) bool { return k == race.Read || k == race.AtomicRead }
	raced := slices.ContainsFunc(o.history[word], func(s stamp) bool {
		return o.clocks[item][s.item] < s.time && (isPlain(s.kind) || isPlain(kind)) && (!isRead(s.kind) || !isRead(kind))
	})
	o.history[word] = append(o.history[word], stamp{item, o.clocks[item][item], kind})
	return raced
}

func (o *oracle) synchronize(items ...int) {
	var all vector
	for _, item := range items {
		all.join(o.clocks[item])
	}
	for _, item := range items {
		o.clocks[item] = all
	}
}

// trace runs random steps on the detector and the oracle, up to the first race.
type trace struct {
	oracle
	*rand.Rand
	groups [groups]*race.Group
	shadow *race.Shadow
}

func (t *trace) item(number int) *race.Item {
	return t.groups[number/groupSize].Item(number % groupSize)
}

func (t *trace) step(active int) (actual, expected bool) {
	item, word, rules := t.IntN(active), t.IntN(words-1), t.groups[0].Rules
	first := item - item%groupSize
	switch choice := t.IntN(24); {
	case choice < 3:
		t.synchronize(first, first+1, first+2, first+3, first+4, first+5)
		for _, i := range t.Perm(groupSize) {
			t.item(first + i).LeaveBarrier()
		}
	case choice < 7 && rules.SyncsWarps:
		t.synchronize(item, item^1)
		t.item(item).LeaveWarpSync(0b11)
		t.item(item ^ 1).LeaveWarpSync(0b11)
	case choice < 19 && choice >= 7 && rules.Releases:
		const flag = words - 1
		reads, stores := choice%4 != 0, choice%4 != 1
		if reads {
			t.clocks[item].join(t.released[flag])
		}
		if stores {
			t.released[flag] = t.clocks[item]
		}
		t.item(item).RecordOrderedAtomic(t.shadow, 4*flag, 4, race.NewSite(0, race.AtomicWrite), reads, func() bool { return stores })
	default:
		kind := [...]race.Kind{race.Read, race.AtomicWrite}[word]
		if t.IntN(8) == 0 {
			kind = race.Write + race.Kind(t.IntN(4))
		}
		return t.item(item).RecordAccess(t.shadow, int64(4*word), 4, race.NewSite(0, kind)).Site != 0, t.recordAccess(item, word, kind)
	}
	return false, false
}

func TestDetectorMatchesVectorClocks(t *testing.T) {
	clean := 0
	const traces = 40_000
	for seed := range uint64(traces) {
		trace := &trace{Rand: rand.New(rand.NewPCG(seed, 1)), shadow: race.NewShadow(4*words, 2<<(seed>>2&1))}
		for i := range trace.groups {
			trace.groups[i] = race.NewGroup(race.Rules{GroupSize: groupSize, Warp: warpSize, SyncsWarps: seed&1 != 0, Releases: seed&2 != 0})
			trace.groups[i].Start(uint32(i * groupSize))
		}
		active := [...]int{2, 4, 6, 8, 18}[seed%5]
		var actual, expected bool
		for step := 0; step < 60 && !expected; step++ {
			if actual, expected = trace.step(active); actual != expected {
				t.Fatalf("seed %d, step %d: race detected = %t, expected %t", seed, step, actual, expected)
			}
		}
		if !expected {
			clean++
		}
	}
	if clean < traces/20 || clean > traces*19/20 {
		t.Errorf("%d of %d traces had no race", clean, traces)
	}
}

func TestWrittenMatchesBoolArray(t *testing.T) {
	const size = 200
	random := rand.New(rand.NewPCG(1, 1))
	bits, bools := [2]race.Written{race.NewWritten(size), race.NewWritten(size)}, [2][size]bool{}
	for range 2000 {
		dst, n := random.IntN(2), random.Int64N(70)
		to, from := random.Int64N(size-n), random.Int64N(size-n)
		if random.IntN(40) == 0 {
			bits[dst].Set(to, n)
			copy(bools[dst][to:], slices.Repeat([]bool{true}, int(n)))
		} else {
			bits[dst].Copy(to, bits[1-dst], from, n)
			copy(bools[dst][to:], bools[1-dst][from:from+n])
		}
		for i := range int64(size - 4) {
			four := bools[dst][i : i+4]
			if all, some := bits[dst].Has(i, 4); all == slices.Contains(four, false) || some != slices.Contains(four, true) {
				t.Fatalf("Has(%d, 4) = %t, %t for %v", i, all, some, four)
			}
		}
	}
}
