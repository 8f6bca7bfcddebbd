package engine

import (
	"slices"
	"time"

	"github.com/lanes/lanes/internal/runtime/cache"
)

// The code of a driver's graph is fixed, but autotuning times single launches. So a graph whose kernels are long enough to hide
// the cost of launches is replayed as single commands until they are tuned, and its segments are then built again.
const (
	timedReplay     = 2 // the first may load code
	minTimePerNode  = 10 * time.Microsecond
	minHotGraphTime = 50 * time.Millisecond
)

// graphTuning is the state of a Graph that has segments, until they are final.
type graphTuning struct {
	untuned      []*command // the launches that may still get faster code
	launchCount  int
	replayCount  int
	replayTime   time.Duration // of the segments in the timedReplay
	isRebuilding bool
}

func (c *command) isTuned(d *Device) bool {
	return d.programs.IsTuned(c.program, c.launch.Arguments, &c.launch.Extent)
}

// selectSteps returns the commands for a replay of g, and the timer, if any, for those of kindReplay. The caller holds the device's mutex.
func (g *Graph) selectSteps() ([]*command, cache.Timer) {
	t := g.tuning
	if t == nil {
		return g.steps, nil
	}
	if t.replayCount++; t.replayCount == timedReplay {
		return g.steps, func(duration time.Duration, err error) {
			if err == nil { // only then is the mutex held
				t.replayTime += duration
			}
		}
	}
	if t.replayTime < time.Duration(t.launchCount+1)*minTimePerNode || time.Duration(t.replayCount)*t.replayTime < minHotGraphTime {
		return g.steps, nil
	}
	for len(t.untuned) > 0 && t.untuned[0].isTuned(g.device) {
		t.untuned = t.untuned[1:]
	}
	if len(t.untuned) == 0 && !t.isRebuilding {
		t.isRebuilding = true
		g.useCount++
		go g.rebuild()
	}
	return g.commands, nil
}

// rebuild replaces the steps of g. If that fails, the earlier ones remain.
func (g *Graph) rebuild() {
	steps, err := g.buildSteps()
	g.device.mutex.Lock()
	defer g.device.mutex.Unlock()
	if g.tuning = nil; err == nil {
		g.steps = steps
	}
	g.endUse()
}

// build sets the first steps of g, before any replay.
func (g *Graph) build() (err error) {
	launches := slices.DeleteFunc(slices.Clone(g.commands), func(c *command) bool { return c.kind != kindLaunch })
	tuning := &graphTuning{launchCount: len(launches), untuned: slices.DeleteFunc(slices.Clone(launches), func(c *command) bool { return c.isTuned(g.device) })}
	if g.steps, err = g.buildSteps(); len(g.segments) > 0 && len(tuning.untuned) > 0 {
		g.tuning = tuning
	}
	return err
}
