package cache

import (
	"slices"
	"sync"
	"time"

	"github.com/lanes/lanes/internal/compiler/assumption"
	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/compiler/ir"
	"github.com/lanes/lanes/internal/compiler/target"
)

// When a kernel is hot.
const (
	minLaunchTime = 10 * time.Microsecond // a shorter launch is bound by overhead, and keeps its tier
	// A kernel is hot once it has run this long, plus as long as it took to build, up to maxBuildTimeRatio times as much.
	// On the host, the compiler takes cores from kernels.
	hotTimeOnGPU, hotTimeOnHost = 5 * time.Millisecond, 30 * time.Millisecond
	maxBuildTimeRatio           = 10
)

const (
	minWindowLength    = 4 // launches
	windowGrowthFactor = 4
	maxVersions        = 8 // of one program
)

// profile holds what has been observed of a program's launches, and the optimized versions that followed from that.
type profile struct {
	mutex     sync.Mutex
	evaluator *assumption.Evaluator
	eagerKey  Key // for the launch that evaluator saw last

	// A few launches are timed, to estimate the run time of the rest.
	launchCount, nextTimedLaunch int
	maxTimedItems                int
	timePerItem, totalTime       float64 // in nanoseconds
	isHot                        bool

	window   window
	versions []*version // the most recently created last
	current  *version   // for the launch that evaluator saw last; nil if none applies
}

// window summarizes consecutive launches of a hot kernel.
type window struct {
	assumed            assumption.Set // covers each launch
	minItems, maxItems int
	launchCount        int
	length             int  // grows with each version, so that an argument that changes slowly causes few compilations
	hasMiss            bool // no version applied to some launch
	minConstantCount   int  // of the versions that applied
}

// evaluate is assumption.Evaluator.Evaluate. The caller holds the profile's mutex.
func (p *Program) evaluate(arguments []byte, extent [3]int) assumption.Set {
	if p.profile.evaluator == nil {
		p.profile.evaluator = assumption.NewEvaluator(&p.RangeProgram)
	}
	s, isChanged := p.profile.evaluator.Evaluate(arguments, extent)
	if isChanged {
		p.profile.eagerKey, p.profile.current = Key{}, nil
	}
	return s
}

// A Timer receives the device time of a launch, or an error if that is unknown. It must be called once.
type Timer func(time.Duration, error)

// Select returns the program that should run a launch of p, which Acquire has returned. It takes over the caller's use of p,
// and the caller must release the result. If timer is not nil, the caller must time the launch.
// Select never waits for the compiler: it starts compilations in the background.
func (c *Cache) Select(p *Program, arguments []byte, extent *[3]int) (selected *Program, timer Timer) {
	if c.options.isEager || c.target.Backend == target.IR || !c.canOptimize(p) { // the sanitizer's reports must not depend on timing
		return p, nil
	}
	f, itemCount := &p.profile, countItems(extent)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	timer = f.countLaunch(itemCount, c.hotTime+min(p.buildTime, maxBuildTimeRatio*c.hotTime))
	isObserved := f.isHot && f.estimateTime(itemCount) >= float64(minLaunchTime)
	if !isObserved && len(f.versions) == 0 {
		return p, timer
	}
	assumed := p.evaluate(arguments, *extent)
	if f.current == nil {
		f.current = f.findVersion(assumed, itemCount)
	}
	if isObserved {
		c.observe(p, assumed, itemCount)
	}
	if f.current == nil {
		return p, timer
	}
	if isObserved {
		c.advanceTuning(p, f.current)
	}
	chosen, isTrial := f.current.choose(isObserved && timer == nil)
	if isTrial {
		timer = func(duration time.Duration, err error) {
			f.mutex.Lock()
			defer f.mutex.Unlock()
			chosen.addTime(float64(duration)/float64(itemCount), err)
		}
	}
	if chosen.program == nil {
		return p, timer
	}
	chosen.program.useCount.Add(1) // the version's own use prevents eviction meanwhile
	p.Release()
	return chosen.program, timer
}

func (f *profile) estimateTime(itemCount int) float64 { return f.timePerItem * float64(itemCount) }

// countLaunch updates the estimated run time. It returns a timer for exponentially fewer launches, and for each that is much larger.
func (f *profile) countLaunch(itemCount int, hotTime time.Duration) Timer {
	const timingInterval, sizeRatio = 8, 4
	f.launchCount++
	if estimate := f.estimateTime(min(itemCount, f.maxTimedItems)); estimate >= float64(minLaunchTime) {
		f.totalTime += estimate
		f.isHot = f.totalTime >= float64(hotTime)
	}
	if f.launchCount == 1 || (f.isHot || f.launchCount < f.nextTimedLaunch) && itemCount < sizeRatio*f.maxTimedItems { // the first may load code
		return nil
	}
	f.nextTimedLaunch, f.maxTimedItems = timingInterval*f.launchCount, max(f.maxTimedItems, itemCount)
	return func(duration time.Duration, err error) {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		if err == nil && itemCount*sizeRatio > f.maxTimedItems { // a small launch is mostly overhead
			f.timePerItem = float64(duration) / float64(itemCount)
		}
	}
}

// findVersion returns the version with the most constants that applies to a launch, preferring one that has been compiled.
func (f *profile) findVersion(assumed assumption.Set, itemCount int) (best *version) {
	for _, v := range f.versions {
		if v.appliesTo(assumed, itemCount) && (best == nil || !best.hasProgram() || v.hasProgram() && v.constantCount >= best.constantCount) {
			best = v
		}
	}
	return best
}

// observe adds a launch to the window. At the window's end it starts a new version, if no version applied to some launch,
// or if more arguments have been constant than those versions assume.
func (c *Cache) observe(p *Program, assumed assumption.Set, itemCount int) {
	f, w := &p.profile, &p.profile.window
	if w.launchCount == 0 {
		length := max(w.length, minWindowLength, int(float64(c.hotTime)/f.estimateTime(itemCount)))
		*w = window{assumed: append(w.assumed[:0], assumed...), minItems: itemCount, length: length, minConstantCount: len(assumed)}
	}
	w.assumed, w.minItems, w.maxItems, w.launchCount = w.assumed.Join(assumed), min(w.minItems, itemCount), max(w.maxItems, itemCount), w.launchCount+1
	if w.hasMiss = w.hasMiss || f.current == nil; f.current != nil {
		w.minConstantCount = min(w.minConstantCount, f.current.constantCount)
	}
	if w.launchCount < w.length {
		return
	}
	w.launchCount = 0
	if slices.ContainsFunc(f.versions, (*version).isBuilding) {
		return
	}
	widened := w.assumed.Widen(&p.RangeProgram, c.options.getPrecision())
	if !w.hasMiss && widened.CountConstants(&p.RangeProgram) <= w.minConstantCount {
		return
	}
	for _, v := range f.versions { // joining them makes the assumptions converge
		if v.assumed.HasSameConstants(&p.RangeProgram, widened) {
			widened = widened.Join(v.assumed).Widen(&p.RangeProgram, c.options.getPrecision())
		}
	}
	w.length *= windowGrowthFactor
	v := newVersion(p, widened, w.minItems, w.maxItems)
	f.addVersion(v)
	c.advanceTuning(p, v)
}

func (f *profile) addVersion(v *version) {
	if f.versions, f.current = append(f.versions, v), nil; len(f.versions) > maxVersions {
		f.versions[0].release()
		f.versions = slices.Delete(f.versions, 0, 1)
	}
}

// release ends the uses that f's versions have of their programs.
func (f *profile) release() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, v := range f.versions {
		v.release()
	}
	f.versions, f.current = nil, nil
}

// specialize builds a version of p for one launch, and waits for its first program.
func (c *Cache) specialize(p *Program, arguments []byte, extent [3]int) {
	f, itemCount := &p.profile, countItems(&extent)
	isPlaceholder := func(b abi.Buffer) bool {
		return (b.Read || b.Written) && ir.Decode(ir.I64, arguments[b.Offset+8:]) == 0
	}
	if c.options.isEager || c.target.Backend == target.IR || !c.canOptimize(p) || itemCount == 0 || slices.ContainsFunc(p.Buffers, isPlaceholder) {
		return
	}
	f.mutex.Lock()
	assumed := p.evaluate(arguments, extent)
	v := newVersion(p, assumed.Widen(&p.RangeProgram, c.options.getPrecision()), itemCount, itemCount)
	if f.current = f.findVersion(assumed, itemCount); f.current != nil && f.current.constantCount == v.constantCount {
		f.mutex.Unlock()
		return
	}
	first := v.addCandidate(target.Schedule{})
	f.addVersion(v)
	f.mutex.Unlock()
	c.buildCandidate(p, v, first)
}
